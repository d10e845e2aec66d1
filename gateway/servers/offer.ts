import { asObject, asString, type JsonObject, omit, RawJson } from '../../core/json/value.js';
import { digestOf, writeJson } from '../../core/json/write.js';
import type { Hints } from '../../core/model/policy.js';
import { type MirroredParameter, mirroredParametersOf } from '../../core/protocol/headers.js';
import type { Era } from '../../core/protocol/revisions.js';
import { toolForLegacy } from '../../core/protocol/translate.js';
import { compileGlob } from '../../core/text/glob.js';
import type { Listing } from '../../core/upstream/listing.js';
import { type ArgumentCheck, compileArgumentCheck } from './argument-check.js';
import { exposedName } from './exposed-names.js';
import { hintsOf } from './hints.js';

/** A tool or a prompt, with what is derived from its definition worked out once. */
export class Definition {
  readonly name: string;
  readonly exposedName: string;
  private digest: string | undefined;
  private readonly texts = new Map<string, RawJson>();

  constructor(
    server: string,
    readonly raw: JsonObject,
  ) {
    this.name = asString(raw.name) ?? '';
    this.exposedName = exposedName(server, this.name);
  }

  get fingerprint(): string {
    return (this.digest ??= digestOf(this.meaning()));
  }

  /** Its entry in a list. */
  listed(prefixed: boolean, era: Era): RawJson {
    const key = `${era} ${prefixed}`;
    let text = this.texts.get(key);
    if (!text) {
      text = new RawJson(
        writeJson({ ...this.shapedFor(era), name: prefixed ? this.exposedName : this.name }),
      );
      this.texts.set(key, text);
    }
    return text;
  }

  protected meaning(): JsonObject {
    return this.raw;
  }

  protected shapedFor(_era: Era): JsonObject {
    return this.raw;
  }
}

export class Tool extends Definition {
  readonly hints: Hints = hintsOf(this.raw);
  readonly mirroredParameters: readonly MirroredParameter[] = mirroredParametersOf(this.raw.inputSchema);
  private check: ArgumentCheck | undefined;

  /** Compiled at the first call, since most tools are never called. */
  get argumentCheck(): ArgumentCheck {
    return (this.check ??= compileArgumentCheck(asObject(this.raw.inputSchema) ?? {}));
  }

  get uncheckedBecause(): string | undefined {
    return this.check?.unusable;
  }

  protected override meaning(): JsonObject {
    return {
      ...omit(this.raw, ['execution']),
      annotations: { ...asObject(this.raw.annotations), ...this.hints },
    };
  }

  protected override shapedFor(era: Era): JsonObject {
    return era === 'legacy' ? toolForLegacy(this.raw) : this.raw;
  }
}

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

/** A listing, indexed for routing. */
export class Offer {
  readonly tools: Table<Tool>;
  readonly prompts: Table<Definition>;

  constructor(
    server: string,
    readonly listing: Listing,
  ) {
    this.tools = new Table(listing.tools.items.map((raw) => new Tool(server, raw)));
    this.prompts = new Table(listing.prompts.items.map((raw) => new Definition(server, raw)));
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
