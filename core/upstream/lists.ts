/** The four lists, keyed by the result member that holds their entries. */
export const LISTS = {
  tools: { method: 'tools/list', capability: 'tools', key: 'name', noun: 'tool' },
  prompts: { method: 'prompts/list', capability: 'prompts', key: 'name', noun: 'prompt' },
  resources: { method: 'resources/list', capability: 'resources', key: 'uri', noun: 'resource' },
  resourceTemplates: {
    method: 'resources/templates/list',
    capability: 'resources',
    key: 'uriTemplate',
    noun: 'resource template',
  },
} as const;

export type ListKind = keyof typeof LISTS;
export const LIST_KINDS = Object.keys(LISTS) as readonly ListKind[];
