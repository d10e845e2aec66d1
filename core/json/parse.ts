import { afterSpace, endOfValue } from './skip.js';
import { type Json, RawJson } from './value.js';

export const MAX_JSON_DEPTH = 512;

export class JsonError extends Error {
  override readonly name: string = 'JsonError';

  constructor(
    readonly kind: 'syntax' | 'duplicate-key' | 'too-deep',
    message: string,
  ) {
    super(message);
  }
}

export interface ParseOptions {
  /** Parsers disagree on which duplicate wins, so a text that holds one cannot be judged. */
  readonly refuseDuplicates?: boolean;
  /** Members to check but keep as `RawJson`. `level` counts the enclosing objects, from 1. */
  readonly keepRaw?: (key: string, level: number) => boolean;
  /** The same for strings, which then need not be escaped again when they are written. */
  readonly keepLongString?: (length: number, level: number) => boolean;
}

/**
 * Reads JSON without losing anything. `JSON.parse` rounds large integers, hides duplicate keys and has
 * no depth limit; the lossless libraries build strings a character at a time, too slowly for 32 MiB.
 */
export function parseJson(text: string, options: ParseOptions = {}): Json {
  return new Parser(text, options).document();
}

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
/** Longer strings go to the native parser, which is faster once its call is paid for. */
const SHORT_STRING = 80;

class Parser {
  private at = 0;
  private depth = 0;
  private level = 0;

  constructor(
    private readonly text: string,
    private readonly options: ParseOptions,
  ) {}

  document(): Json {
    const value = this.value();
    if (this.peek() !== undefined) throw this.unexpected();
    return value;
  }

  private value(): Json {
    switch (this.peek()) {
      case '"':
        return this.stringValue();
      case '{':
        return this.object();
      case '[':
        return this.array();
      case 't':
        return this.word('true', true);
      case 'f':
        return this.word('false', false);
      case 'n':
        return this.word('null', null);
      default:
        return this.number();
    }
  }

  private object(): Json {
    const members: Record<string, Json> = {};
    const { keepRaw, refuseDuplicates } = this.options;
    this.level++;
    for (let more = this.open('}'); more; more = this.next('}')) {
      if (this.peek() !== '"') throw this.unexpected();
      const key = this.string();
      if (this.peek() !== ':') throw this.unexpected();
      this.at++;
      if (refuseDuplicates && Object.hasOwn(members, key)) {
        throw new JsonError('duplicate-key', `the key ${JSON.stringify(key.slice(0, 80))} appears twice`);
      }
      const value = keepRaw?.(key, this.level) ? this.raw() : this.value();
      setMember(members, key, value);
    }
    this.level--;
    return members;
  }

  private array(): Json {
    const items: Json[] = [];
    for (let more = this.open(']'); more; more = this.next(']')) items.push(this.value());
    return items;
  }

  /** Steps into a container, and tells whether it holds anything. */
  private open(closer: string): boolean {
    if (++this.depth > MAX_JSON_DEPTH) {
      throw new JsonError('too-deep', `it nests deeper than ${MAX_JSON_DEPTH} levels`);
    }
    this.at++;
    return this.peek() !== closer || this.next(closer);
  }

  /** Steps over a comma or out of the container, and tells whether more follows. */
  private next(closer: string): boolean {
    const found = this.peek();
    if (found !== ',' && found !== closer) throw this.unexpected();
    this.at++;
    if (found === closer) this.depth--;
    return found === ',';
  }

  private raw(): RawJson {
    this.peek();
    const start = this.at;
    const end = this.options.refuseDuplicates
      ? -1
      : endOfValue(this.text, start, MAX_JSON_DEPTH - this.depth);
    // The slow way finds duplicate keys, and can say what is wrong.
    if (end === -1) this.value();
    else this.at = end;
    // A line break can only be white space here, and would split a message on stdio or in an event stream.
    return new RawJson(this.text.slice(start, this.at).replaceAll('\n', ' ').replaceAll('\r', ' '));
  }

  private stringValue(): Json {
    const start = this.at;
    const value = this.string();
    const isKept = this.options.keepLongString?.(value.length, this.level) ?? false;
    return isKept ? new RawJson(this.text.slice(start, this.at)) : value;
  }

  private string(): string {
    const { text, at: start } = this;
    for (let end = start + 1; end < start + SHORT_STRING; end++) {
      const code = text.charCodeAt(end);
      if (code === QUOTE) {
        this.at = end + 1;
        return text.slice(start + 1, end);
      }
      if (code === BACKSLASH || !(code >= 0x20)) break;
    }
    const end = closingQuote(text, start);
    try {
      const value = JSON.parse(text.slice(start, end + 1)) as string;
      this.at = end + 1;
      return value;
    } catch {
      throw new JsonError('syntax', `the string at position ${start} is malformed`);
    }
  }

  private number(): Json {
    NUMBER.lastIndex = this.at;
    if (!NUMBER.test(this.text)) throw this.unexpected();
    const start = this.at;
    this.at = NUMBER.lastIndex;
    const digits = this.text.slice(start, this.at);
    const value = Number(digits);
    return String(value) === digits ? value : new RawJson(digits);
  }

  private word(spelling: string, value: Json): Json {
    if (!this.text.startsWith(spelling, this.at)) throw this.unexpected();
    this.at += spelling.length;
    return value;
  }

  /** The next character that is not white space. */
  private peek(): string | undefined {
    this.at = afterSpace(this.text, this.at);
    return this.text[this.at];
  }

  private unexpected(): JsonError {
    const problem =
      this.at < this.text.length ? `unexpected character at position ${this.at}` : 'it ends early';
    return new JsonError('syntax', problem);
  }
}

/** The index of the quote that ends the string opened at `start`, or -1. */
function closingQuote(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end !== -1; end = text.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (text.charCodeAt(end - 1 - backslashes) === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return -1;
}

function setMember(members: Record<string, Json>, key: string, value: Json): void {
  if (key !== '__proto__') members[key] = value;
  else Object.defineProperty(members, key, { value, enumerable: true, writable: true, configurable: true });
}
