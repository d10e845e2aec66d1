import type { PolicedMethod } from '../../core/model/policy.js';
import type { Facts } from '../policy/facts.js';
import type { Caller } from '../servers/caller.js';
import { riskOf } from '../servers/hints.js';
import type { ManagedServer } from '../servers/managed-server.js';
import type { Routed } from './route.js';

export function serverFacts({ user }: Caller, server: ManagedServer, method: PolicedMethod): Facts {
  const { name, isSandboxed: sandboxed, provisioner } = server;
  return {
    user: user.name,
    groups: user.groups,
    method,
    server: name,
    sandboxed,
    safety: provisioner.safety,
  };
}

/** Whatever is not a tool call counts as a read. */
export function factsOf(
  caller: Caller,
  { server, method, tool, prompt, resource }: Omit<Routed, 'params'>,
): Facts {
  return {
    ...serverFacts(caller, server, method),
    tool: tool?.name,
    prompt: prompt?.name,
    resource,
    hints: tool?.hints,
    risk: tool ? riskOf(tool.hints) : 'read',
  };
}
