import { asObject, asString, type JsonObject, RawJson } from '../../core/json/value.js';
import { writeJson } from '../../core/json/write.js';
import type { Subject } from '../../core/model/alerts.js';
import type { Hints } from '../../core/model/policy.js';
import { type MirroredParameter, mirroredParametersOf } from '../../core/protocol/headers.js';
import type { Era } from '../../core/protocol/revisions.js';
import { toolForLegacy } from '../../core/protocol/translate.js';
import { fingerprintOf } from '../pins/meaning.js';
import { type ArgumentCheck, compileArgumentCheck } from './argument-check.js';
import { exposedName } from './exposed-names.js';
import { hintsOf } from './hints.js';
import { soundsDestructive } from './suggest-class.js';

/** A tool, a prompt or a server's instructions, with what is derived from it worked out once. */
export class Definition {
  readonly name: string;
  readonly exposedName: string;
  private digest: string | undefined;
  private readonly texts = new Map<string, RawJson>();

  constructor(
    readonly subject: Subject,
    server: string,
    readonly raw: JsonObject,
  ) {
    this.name = asString(raw.name) ?? '';
    this.exposedName = exposedName(server, this.name);
  }

  get description(): string | undefined {
    return asString(this.raw.description);
  }

  get fingerprint(): string {
    return (this.digest ??= fingerprintOf(this.subject, this.raw));
  }

  /** Its entry in a list. */
  listed(prefixed: boolean, era: Era): RawJson {
    const key = `${era} ${prefixed}`;
    let text = this.texts.get(key);
    if (!text) {
      const shaped = this.subject === 'tool' && era === 'legacy' ? toolForLegacy(this.raw) : this.raw;
      text = new RawJson(writeJson({ ...shaped, name: prefixed ? this.exposedName : this.name }));
      this.texts.set(key, text);
    }
    return text;
  }
}

export class Tool extends Definition {
  /** What the server claims. */
  readonly hints: Hints = hintsOf(this.raw);
  readonly soundsDestructive: boolean = soundsDestructive(this);
  readonly mirroredParameters: readonly MirroredParameter[] = mirroredParametersOf(this.raw.inputSchema);
  private check: ArgumentCheck | undefined;

  constructor(server: string, raw: JsonObject) {
    super('tool', server, raw);
  }

  get isAnnotated(): boolean {
    const { readOnlyHint, destructiveHint } = asObject(this.raw.annotations) ?? {};
    return readOnlyHint !== undefined || destructiveHint !== undefined;
  }

  /** Compiled at the first call, since most tools are never called. */
  get argumentCheck(): ArgumentCheck {
    return (this.check ??= compileArgumentCheck(asObject(this.raw.inputSchema) ?? {}));
  }

  get uncheckedBecause(): string | undefined {
    return this.check?.unusable;
  }
}
