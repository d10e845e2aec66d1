import type { Forgiven } from '../model/server-json.js';
import { type Fields, isFields } from '../model/unchecked.js';
import { quoted, storable } from '../text/printable.js';
import { bareUrl } from './bare-url.js';
import type { Dialect } from './schema-dates.js';

interface TextRule {
  readonly required?: boolean;
  readonly nonEmpty?: boolean;
  readonly maxLength?: number;
  /** A test of the text, and what to call text that passes it. */
  readonly shape?: readonly [test: (text: string) => boolean, expected: string];
}

export const ADDRESS = [
  (text: string) => URL.canParse(text) && !/[\s{}<>]|(?<!\/\/)\[/.test(text),
  'a URL',
] as const;

/** Reads the members of one object, and notes each departure from the schema instead of failing on it. */
export class Members {
  private readonly asked = new Set<string>();

  constructor(
    private readonly fields: Fields,
    readonly dialect: Dialect,
    private readonly forgiven: Forgiven[],
    private readonly path = '',
  ) {}

  forgive(key: string, problem: string): void {
    this.forgiven.push({ path: this.pathOf(key), problem });
  }

  /** Blank text counts as absent. A number or a boolean is read as its text. */
  text(key: string, rule: TextRule = {}): string | undefined {
    const text = this.exactText(key, rule);
    return text?.trim() ? text : undefined;
  }

  /** For a value, where the empty text means something. */
  exactText(key: string, rule: TextRule = {}): string | undefined {
    const value = this.take(key, rule.required);
    return value === undefined ? undefined : this.checked(key, value, rule);
  }

  texts(key: string, rule: TextRule = {}): string[] | undefined {
    return this.items(key)?.flatMap((item, index) => this.checked(`${key}[${index}]`, item, rule) ?? []);
  }

  choice<T extends string>(key: string, choices: readonly T[], rule: TextRule = {}): T | undefined {
    const text = this.exactText(key, rule);
    if (text === undefined) return undefined;
    const meant = choices.find((choice) => lettersOf(choice) === lettersOf(text));
    if (meant !== text) this.forgive(key, `is ${quoted(text)}, not one of ${choices.join(', ')}`);
    return meant;
  }

  flag(key: string): true | undefined {
    const value = this.take(key);
    if (value !== undefined && typeof value !== 'boolean') this.forgive(key, 'is not true or false');
    return value === true || (typeof value === 'string' && value.toLowerCase() === 'true') || undefined;
  }

  /** An object whose content is not ours to read. */
  opaque(key: string, required = false): Fields | undefined {
    const value = this.take(key, required);
    if (value === undefined || isFields(value)) return value;
    this.forgive(key, 'is not an object');
    return undefined;
  }

  object(key: string, required = false): Members | undefined {
    const fields = this.opaque(key, required);
    return fields && this.child(key, fields);
  }

  /** Leaves out the items that `read` can make nothing of. */
  list<T>(key: string, read: (item: Members) => T | undefined): T[] {
    return (this.items(key) ?? []).flatMap(
      (item, index) => this.within(`${key}[${index}]`, item, read) ?? [],
    );
  }

  /** An object whose keys are the publisher's own names. */
  table<T>(key: string, read: (item: Members) => T): Record<string, T> | undefined {
    const fields = this.opaque(key);
    if (!fields) return undefined;
    return Object.fromEntries(
      Object.entries(fields).flatMap(([name, item]) => {
        const entry = this.within(`${key}[${quoted(name)}]`, item, read);
        return entry === undefined ? [] : [[storable(name), entry]];
      }),
    );
  }

  /** The members that nobody has asked for so far. */
  unread(): string[] {
    return Object.keys(this.fields).filter((key) => !this.asked.has(key));
  }

  private take(key: string, required = false): unknown {
    const snake = key.replaceAll(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
    const [proper, other] = this.dialect.snakeCase ? [snake, key] : [key, snake];
    this.asked.add(proper).add(other);
    const spelled = this.fields[proper] === undefined ? other : proper;
    const value = this.fields[spelled];
    if (value === undefined && required) this.forgive(proper, 'is missing');
    else if (value === null) this.forgive(spelled, 'is null');
    else if (value !== undefined && spelled !== proper)
      this.forgive(spelled, `is spelled ${proper} in this schema`);
    return value ?? undefined;
  }

  private checked(key: string, value: unknown, rule: TextRule): string | undefined {
    if (typeof value !== 'string') {
      this.forgive(key, 'is not text');
      return typeof value === 'number' || typeof value === 'boolean' ? String(value) : undefined;
    }
    const { nonEmpty, maxLength = Infinity, shape } = rule;
    if (nonEmpty && value === '') this.forgive(key, 'is empty');
    else if (shape && !shape[0](value)) this.forgive(key, `is ${quoted(bareUrl(value))}, not ${shape[1]}`);
    // JSON Schema counts code points.
    if (value.length > maxLength && Array.from(value).length > maxLength)
      this.forgive(key, `is longer than ${maxLength} characters`);
    return storable(value);
  }

  private items(key: string): readonly unknown[] | undefined {
    const value = this.take(key);
    if (value === undefined || Array.isArray(value)) return value;
    this.forgive(key, 'is not a list');
    return [value];
  }

  private within<T>(key: string, item: unknown, read: (item: Members) => T): T | undefined {
    if (isFields(item)) return read(this.child(key, item));
    this.forgive(key, 'is not an object');
    return undefined;
  }

  private child(key: string, fields: Fields): Members {
    return new Members(fields, this.dialect, this.forgiven, this.pathOf(key));
  }

  private pathOf(key: string): string {
    return [this.path, key].filter(Boolean).join('.');
  }
}

function lettersOf(text: string): string {
  return text.toLowerCase().replaceAll(/[^a-z]/g, '');
}
