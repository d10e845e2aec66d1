import type { AuditSettings } from '../../../core/model/audit.js';
import { type KnownSecrets, REDACTED } from '../../../core/secrets/known-secrets.js';
import { type Path, rewriteJson } from './rewrite-json.js';
import { hideShapes, HINT, isSensitiveName, OWN_TOKEN } from './shapes.js';

/** Each level doubles the backslashes, so real payloads have two or three. Anything deeper is hidden whole. */
const MAX_NESTED_DOCUMENTS = 8;
const LOOKS_LIKE_JSON = /^\s*[{["]/;
/** Escapes that can spell a secret in a way that a search of the text would miss. */
const DISGUISE = /\\[u/\\]/;

export type RedactionRules = AuditSettings['redact'];

/** Hides credentials in what is about to be recorded. With no rules it hides only the gateway's own. */
export class Redactor {
  private readonly keys: ReadonlySet<string>;
  private readonly paths: readonly (readonly string[])[];

  constructor(
    private readonly known: KnownSecrets,
    private readonly rules?: RedactionRules,
  ) {
    this.keys = new Set(rules?.keys.map((key) => key.toLowerCase()));
    this.paths = rules?.paths.map((path) => path.split('.')) ?? [];
  }

  text(text: string): string {
    const withoutOwn = this.known.redact(text).replace(OWN_TOKEN, REDACTED);
    return this.rules ? hideShapes(withoutOwn) : withoutOwn;
  }

  /** The very same text where there is nothing to hide. */
  json(json: string): string {
    const mayHide =
      this.keys.size + this.paths.length > 0 ||
      HINT.test(json) ||
      DISGUISE.test(json) ||
      this.known.redact(json) !== json;
    return mayHide ? this.document(json, [], 0) : json;
  }

  private document(json: string, root: Path, nesting: number): string {
    if (nesting > MAX_NESTED_DOCUMENTS) return REDACTED;
    const text = (value: string, path: Path): string => {
      // A secret may itself be JSON, and has to be found before anything inside it changes.
      const rest = this.known.redact(value);
      return this.text(LOOKS_LIKE_JSON.test(rest) ? this.document(rest, path, nesting + 1) : rest);
    };
    return rewriteJson(json, { hides: (path) => this.hides(path), text }, root);
  }

  private hides(path: Path): boolean {
    if (!this.rules) return false;
    const key = path.at(-1);
    if (typeof key === 'string' && (isSensitiveName(key) || this.keys.has(key.toLowerCase()))) return true;
    return this.paths.some((steps) => steps.length === path.length && steps.every(matchesStepOf(path)));
  }
}

function matchesStepOf(path: Path): (step: string, depth: number) => boolean {
  return (step, depth) => step === '*' || step === String(path[depth]);
}
