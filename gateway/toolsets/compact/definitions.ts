import type { JsonObject } from '../../../core/json/value.js';

export const SEARCH_TOOL = 'search_tools';
export const READ_TOOL = 'call_read_tool';
export const WRITE_TOOL = 'call_write_tool';

export const USUAL_RESULTS = 5;
export const MAX_RESULTS = 25;

/** Of the servers' names, in characters. It keeps the whole list under 1,000 tokens. */
const MAX_NAMES_LENGTH = 900;

export const COMPACT_INSTRUCTIONS = `Tools are not listed here one by one. Find them with ${SEARCH_TOOL}, then run them with ${READ_TOOL} or ${WRITE_TOOL}. Search before you conclude that something cannot be done.`;

const CALL_SCHEMA = {
  type: 'object',
  properties: {
    name: { type: 'string', description: `The tool's name, as ${SEARCH_TOOL} gave it.` },
    arguments: { type: 'object', description: 'As its inputSchema asks.', additionalProperties: true },
  },
  required: ['name'],
};

/** All that a client is shown in compact mode. The servers' names tell the model what is worth searching for. */
export function compactTools(servers: readonly string[]): JsonObject[] {
  return [
    {
      name: SEARCH_TOOL,
      description: `Finds tools for a task, best first, each with its inputSchema and the call tool that runs it. If none fits, search again in other words. Servers: ${namesOf(servers)}.`,
      inputSchema: {
        type: 'object',
        properties: {
          query: { type: 'string', description: "The task in a few words, or a tool's exact name." },
          server: {
            type: 'string',
            description:
              "Look at this server only. With no query, gives its instructions and all its tools' names.",
          },
          limit: { type: 'integer', minimum: 1, maximum: MAX_RESULTS, default: USUAL_RESULTS },
        },
      },
      annotations: { title: 'Search tools', readOnlyHint: true, openWorldHint: false },
    },
    {
      name: READ_TOOL,
      description: `Runs a tool from ${SEARCH_TOOL} that only reads. It refuses any other.`,
      inputSchema: CALL_SCHEMA,
      annotations: { title: 'Run a tool that only reads', readOnlyHint: true },
    },
    {
      name: WRITE_TOOL,
      description: `Runs a tool from ${SEARCH_TOOL} that may create, change or delete something.`,
      inputSchema: CALL_SCHEMA,
      annotations: { title: 'Run a tool that may change things', readOnlyHint: false, destructiveHint: true },
    },
  ];
}

function namesOf(servers: readonly string[]): string {
  let length = 0;
  const named = servers.filter((name) => (length += name.length + 2) <= MAX_NAMES_LENGTH);
  const rest = servers.length - named.length;
  return `${named.join(', ') || 'none yet'}${rest > 0 ? ` and ${rest} more (search with no arguments to see all)` : ''}`;
}
