import type { PolicedMethod } from '../../core/model/policy.js';
import type { User } from '../identity/principal.js';
import type { Arguments } from '../policy/arguments.js';
import type { Facts } from '../policy/facts.js';
import type { Tool } from '../servers/definition.js';
import type { ManagedServer } from '../servers/managed-server.js';
import { classify } from '../servers/risk.js';

const SERVER_REQUESTS: readonly PolicedMethod[] = [
  'elicitation/create',
  'sampling/createMessage',
  'roots/list',
];

export interface Request {
  readonly server: ManagedServer;
  readonly method: PolicedMethod;
  readonly tool?: Tool;
  readonly prompt?: { readonly name: string };
  readonly resource?: string;
  readonly elicitation?: 'form' | 'url';
}

/** A client's request that is not a tool call counts as a read. A server's request has no risk class. */
export function factsOf(user: Pick<User, 'name' | 'groups'>, request: Request, args?: Arguments): Facts {
  const { server, method, tool, prompt, resource, elicitation } = request;
  const classification = tool && classify(tool, server);
  return {
    user: user.name,
    groups: user.groups,
    method,
    server: server.name,
    sandboxed: server.isSandboxed,
    safety: server.safety,
    quality: server.scan?.quality?.score,
    vulnerabilities: server.scan?.vulnerabilities?.map(({ severity }) => severity),
    installScripts: server.scan?.installScripts ?? undefined,
    tool: tool?.name,
    prompt: prompt?.name,
    resource,
    elicitation,
    hints: classification?.hints,
    risk: classification?.risk ?? (SERVER_REQUESTS.includes(method) ? undefined : 'read'),
    args,
  };
}
