import { asObject, asString, type JsonObject } from '../../core/json/value.js';
import { remembered } from '../../core/async/remembered.js';
import { compileGlob } from '../../core/text/glob.js';
import type { List, Listing } from '../../core/upstream/listing.js';
import { Definition, Tool } from './definition.js';

/** Definitions by the server's own name and by the name that `/mcp` gives them. */
export class Table<T extends Definition> {
  readonly all: T[] = [];
  private readonly byName = new Map<string, T>();
  private readonly byExposedName = new Map<string, T>();

  constructor(definitions: readonly T[]) {
    for (const definition of definitions) {
      // Two of one server's names could only meet here through a collision of their hashes.
      if (this.byExposedName.has(definition.exposedName)) continue;
      this.all.push(definition);
      this.byName.set(definition.name, definition);
      this.byExposedName.set(definition.exposedName, definition);
    }
  }

  find(name: string, prefixed = false): T | undefined {
    return (prefixed ? this.byExposedName : this.byName).get(name);
  }
}

/**
 * A listing whose resources were read again shares its other lists with the one before, and so their tables,
 * with the fingerprints and validators in them. A list that holds anything belongs to one server.
 */
const TOOL_TABLES = new WeakMap<List, Table<Tool>>();
const PROMPT_TABLES = new WeakMap<List, Table<Definition>>();

/** A listing, indexed for routing. */
export class Offer {
  readonly tools: Table<Tool>;
  readonly prompts: Table<Definition>;
  readonly instructions: Definition;

  constructor(
    server: string,
    readonly listing: Listing,
  ) {
    this.tools = remembered(
      TOOL_TABLES,
      listing.tools,
      ({ items }) => new Table(items.map((raw) => new Tool(server, raw))),
    );
    this.prompts = remembered(
      PROMPT_TABLES,
      listing.prompts,
      ({ items }) => new Table(items.map((raw) => new Definition('prompt', server, raw))),
    );
    this.instructions = new Definition('instructions', server, {
      instructions: asString(listing.hello.instructions) ?? '',
    });
  }

  /** Everything that a model will read, and that is therefore pinned. */
  get definitions(): Definition[] {
    return [...this.tools.all, ...this.prompts.all, this.instructions];
  }

  get capabilities(): JsonObject {
    return asObject(this.listing.hello.capabilities) ?? {};
  }

  /** Whether it lists this resource, or a template that could expand to it. */
  hasResource(uri: string): boolean {
    const { resources, resourceTemplates } = this.listing;
    return (
      resources.items.some((resource) => resource.uri === uri) ||
      resourceTemplates.items.some(({ uriTemplate }) =>
        compileGlob((asString(uriTemplate) ?? '').replaceAll(/\{[^{}]*\}/g, '*'))(uri),
      )
    );
  }
}
