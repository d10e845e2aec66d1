import { z } from 'zod';
import { problemText, validate } from '../../../core/config/validate.js';
import type { JsonObject } from '../../../core/json/value.js';
import { toPlain, writeJson } from '../../../core/json/write.js';
import { ErrorCode, type Reply } from '../../../core/protocol/jsonrpc.js';
import { quoted } from '../../../core/text/printable.js';
import type { Catalogue } from '../../calls/catalogue.js';
import type { Asker } from '../../calls/exchange.js';
import { failedCall } from '../../calls/refusal.js';
import type { Definition, Tool } from '../../servers/definition.js';
import type { ManagedServer } from '../../servers/managed-server.js';
import { classify } from '../../servers/risk.js';
import { MAX_RESULTS, READ_TOOL, SEARCH_TOOL, USUAL_RESULTS, WRITE_TOOL } from './definitions.js';
import { ToolIndex } from './tool-index.js';

/** Some models fill every parameter, with null or nothing. */
const requestSchema = z.strictObject({
  query: z.string().trim().nullish(),
  server: z.string().trim().nullish(),
  limit: z.coerce.number().int().min(0).nullish(),
});

interface Found {
  readonly server: ManagedServer;
  readonly tool: Tool;
  readonly shown: Definition;
}

/** The search tool. It answers from memory with what this caller's full list would hold, and nothing else. */
export class ToolSearch {
  private readonly index = new ToolIndex();

  constructor(private readonly catalogue: Catalogue) {}

  async serve(params: JsonObject, asker: Asker): Promise<Reply> {
    const request = validate(requestSchema, toPlain(params.arguments ?? {}) ?? {});
    if (!request.ok)
      return failed(
        `Invalid arguments for ${SEARCH_TOOL}: ${request.problems.slice(0, 3).map(problemText).join('; ')}`,
      );
    const { query, server: name, limit } = request.value;

    await this.catalogue.whenFresh('tools', asker);
    const server = asker.scope.find(name ?? undefined);
    if (name && !(server && this.catalogue.hasTools(server, asker)))
      return failed(
        `You have no tools from a server named ${quoted(name)}. Search with no arguments to see the servers.`,
      );
    if (!query) return answer(server ? this.contentsOf(server, asker) : this.servers(asker));

    const servers = server ? [server] : asker.scope.servers();
    const found = await this.find(query, servers, Math.min(limit || USUAL_RESULTS, MAX_RESULTS), asker);
    return answer({ tools: found.map((each) => definitionOf(each, asker)), note: this.noteOn(found, asker) });
  }

  /** Policy is asked last, and only until there are enough, since it is the costly part. */
  private async find(
    query: string,
    servers: readonly ManagedServer[],
    limit: number,
    asker: Asker,
  ): Promise<Found[]> {
    const { scope, caller } = asker;
    const candidates: Found[] = [];
    for (const server of servers)
      for (const tool of this.catalogue.offeredTools(server, asker))
        candidates.push({ server, tool, shown: scope.shown(server, tool) });
    const isPermitted = ({ server, tool }: Found): boolean => this.catalogue.permits(server, tool, caller);

    const exact = candidates.find((each) => nameOf(each.tool, asker) === query && isPermitted(each));
    if (exact) return [exact];
    const found: Found[] = [];
    for (const each of await this.index.rank(query, candidates))
      if (isPermitted(each) && found.push(each) === limit) break;
    return found;
  }

  /** Instructions can be long, so they are fetched once, not repeated with every result. */
  private noteOn(found: readonly Found[], asker: Asker): string | undefined {
    if (found.length === 0)
      return 'Nothing matches. Try other words, or search with no arguments to see the servers.';
    const instructed = [...new Set(found.map(({ server }) => server))]
      .filter((server) => !asker.scope.only && this.catalogue.instructions(server, asker.caller))
      .map(({ name }) => name);
    if (instructed.length === 0) return undefined;
    return `These servers have instructions, which a search with only "server" gives: ${instructed.join(', ')}.`;
  }

  private servers(asker: Asker): JsonObject {
    const servers = asker.scope
      .servers()
      .map((server) => ({ name: server.name, tools: this.catalogue.usableTools(server, asker).length }));
    return { servers: servers.filter(({ tools }) => tools > 0) };
  }

  private contentsOf(server: ManagedServer, asker: Asker): JsonObject {
    return {
      server: server.name,
      instructions: this.catalogue.instructions(server, asker.caller),
      toolNames: this.catalogue.usableTools(server, asker).map((tool) => nameOf(tool, asker)),
      note: "Search for a tool's name to get its definition.",
    };
  }
}

function nameOf(tool: Tool, { scope }: Asker): string {
  return scope.only ? tool.name : tool.exposedName;
}

function definitionOf({ server, tool, shown }: Found, asker: Asker): JsonObject {
  const { risk } = classify(tool, server);
  return {
    name: nameOf(tool, asker),
    description: shown.description,
    risk,
    callWith: risk === 'read' ? READ_TOOL : WRITE_TOOL,
    inputSchema: tool.raw.inputSchema,
  };
}

function answer(content: JsonObject): Reply {
  return { result: { content: [{ type: 'text', text: writeJson(content) }] } };
}

function failed(message: string): Reply {
  return failedCall('tools/call', message, ErrorCode.invalidParams);
}
