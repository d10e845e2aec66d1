import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { NotFoundError } from '../../core/model/errors.js';
import type { Rule } from '../../core/model/policy.js';
import { type ServerAccess, SWITCH_EFFECTS } from '../../core/model/server-admin.js';
import { quoted } from '../../core/text/printable.js';
import type { Party } from '../audit/events.js';
import { factsOf } from '../calls/facts.js';
import { rulesOf } from '../policy/draft.js';
import { withRule } from '../policy/edit-rule.js';
import type { PolicyStore } from '../policy/policy-store.js';
import type { ManagedServer } from '../servers/managed-server.js';
import type { ServerRegistry } from '../servers/registry.js';
import { toolsOf } from '../servers/status.js';
import { accessOf, type ToolFacts, withoutSwitches, withSwitch } from '../servers/tool-switch.js';
import { ADMINS, type ApiRoute, apiRoute, byName, READERS } from './route.js';

const NOBODY = { name: '', groups: [] };

function toolFactsOf(server: ManagedServer): ToolFacts[] {
  return toolsOf(server).map((tool) => ({
    ...factsOf(NOBODY, { server, method: 'tools/call', tool }),
    tool: tool.name,
  }));
}

/** Rewrites only the rules that differ, so that comments stay. */
function editingRules(edit: (rules: readonly Rule[]) => readonly Rule[]): (text: string) => string {
  return (text) => {
    const byId = (rules: readonly Rule[]): Map<string, Rule> => new Map(rules.map((rule) => [rule.id, rule]));
    const before = byId(rulesOf(text));
    const after = byId(edit([...before.values()]));
    return [...new Set([...before.keys(), ...after.keys()])]
      .filter((id) => !isDeepStrictEqual(before.get(id), after.get(id)))
      .reduce((edited, id) => withRule(edited, id, after.get(id) ?? null), text);
  };
}

/** Rules go by name, and the next server of this name must not inherit what was allowed to the last. */
export async function forgetSwitches(policies: PolicyStore, server: string, author: Party): Promise<void> {
  if (policies.managedBy === 'config') return;
  const edit = editingRules((rules) => withoutSwitches(rules, server));
  await policies.save('policy', edit, { author, comment: `The server "${server}" was removed` });
}

export function toolAccessRoutes(registry: ServerRegistry, policies: PolicyStore): ApiRoute[] {
  const accessTo = (server: ManagedServer): ServerAccess => {
    const { version, policy } = policies.active;
    const rules = policy.map(({ rule }) => rule);
    const tools = toolFactsOf(server).map((facts) => accessOf(rules, facts, Date.now()));
    return { policyVersion: version, managedBy: policies.managedBy, tools };
  };
  return [
    apiRoute({
      method: 'GET',
      path: '/servers/:name/access',
      summary: "Say what policy does with each of a server's tools",
      access: READERS,
      params: byName,
      handle: ({ params }) => accessTo(registry.named(params.name)),
    }),
    apiRoute({
      method: 'POST',
      path: '/servers/:name/access',
      summary: 'Allow, confirm or deny one tool, as a new version of the policy',
      access: ADMINS,
      params: byName,
      body: z.strictObject({
        tool: z.string(),
        effect: z.enum(SWITCH_EFFECTS),
        baseVersion: z.int().optional(),
      }),
      async handle({ params, body: { tool, effect, baseVersion }, principal }) {
        const server = registry.named(params.name);
        const facts = toolFactsOf(server).find((candidate) => candidate.tool === tool);
        if (!facts) throw new NotFoundError(`"${server.name}" has no tool named ${quoted(tool)}.`);
        await policies.save(
          'policy',
          editingRules((rules) => withSwitch(rules, facts, effect, Date.now())),
          {
            author: principal().user,
            comment: `Set the tool ${quoted(tool)} of "${server.name}" to ${effect}`,
            baseVersion,
          },
        );
        return accessTo(server);
      },
    }),
  ];
}
