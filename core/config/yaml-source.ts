import {
  type Document,
  type ErrorCode,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
} from 'yaml';
import type { z } from 'zod';
import { InputError, messageOf } from '../model/errors.js';
import { printable } from '../text/printable.js';
import { type KeyPath, type Problem, problemText, validate } from './validate.js';

const MAX_PROBLEMS_SHOWN = 20;

/** What pasting brings along. The parser's own complaint about these names neither the place nor the cause. */
const FOREIGN_SYNTAX: readonly (readonly [RegExp, string])[] = [
  [/^```/m, 'this is a Markdown code fence; remove it'],
  [/(?<=^[ \t]{0,200})\/[/*]/m, 'comments start with # here, not with a slash'],
  [/(?<=^ {0,200}|[:,-])\u00A0/m, 'this is a no-break space, as copied from a web page; use a plain one'],
];

export interface PlacedProblem extends Problem {
  /** Both count from 1. */
  readonly line: number;
  readonly column: number;
}

/** Its message has a line for each problem. An editor can use the places themselves. */
export class SourceError extends InputError {
  constructor(
    name: string,
    readonly problems: readonly PlacedProblem[],
  ) {
    super(problems.map((found) => `${name}:${found.line}:${found.column}: ${problemText(found)}`).join('\n'));
  }
}

/** A YAML or JSON text that can say on which line each of its problems lies. */
export class YamlSource {
  readonly document: Document;
  private readonly lines = new LineCounter();

  constructor(
    private readonly name: string,
    text: string,
  ) {
    // The library's own error text quotes the source line, which may hold a secret.
    this.document = parseDocument(text, { lineCounter: this.lines, prettyErrors: false, merge: true });
    const [error] = [...this.document.errors, ...this.document.warnings];
    if (!error) return;
    for (const [sign, advice] of FOREIGN_SYNTAX) {
      const found = sign.exec(text);
      if (found) throw this.errorAt(found.index, advice);
    }
    const key = /^"?([^\s:"]{1,80})/.exec(text.slice(error.pos[0]))?.[1] ?? '';
    const plainer: Partial<Record<ErrorCode, string>> = {
      DUPLICATE_KEY: `the key "${key}" appears twice; keep one`,
      BAD_SCALAR_START: `a value that starts with ${text[error.pos[0]]} must be put in quotes`,
    };
    throw this.errorAt(error.pos[0], printable(plainer[error.code] ?? error.message));
  }

  read<T>(schema: z.ZodType<T>): T {
    const checked = validate(schema, this.value());
    if (!checked.ok) throw this.errorFor(checked.problems);
    return checked.value;
  }

  errorFor(problems: readonly Problem[]): InputError {
    const placed = problems
      .map((problem) => ({ problem, offset: this.offsetOf(problem.path) }))
      .sort((a, b) => a.offset - b.offset)
      .slice(0, MAX_PROBLEMS_SHOWN)
      .map(({ problem, offset }) => this.placed(offset, problem));
    return new SourceError(this.name, placed);
  }

  private value(): unknown {
    try {
      return this.document.toJS({ maxAliasCount: 10_000 }) ?? {};
    } catch (error) {
      throw new InputError(`${this.name}: ${printable(messageOf(error))}`);
    }
  }

  private errorAt(offset: number, message: string): SourceError {
    return new SourceError(this.name, [this.placed(offset, { path: [], message })]);
  }

  private placed(offset: number, { path, message }: Problem): PlacedProblem {
    const { line, col } = this.lines.linePos(offset);
    return { path, message, line: Math.max(line, 1), column: col };
  }

  /** Where the key is written or, for one that is missing, the nearest key above it. */
  private offsetOf(path: KeyPath): number {
    let node: unknown = this.document.contents;
    let offset = 0;
    for (const step of path) {
      if (isAlias(node)) node = node.resolve(this.document);
      const pair = isMap(node)
        ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step)
        : undefined;
      node = isSeq(node) ? node.items[Number(step)] : pair?.value;
      const marker = pair?.key ?? node;
      if (!isNode(marker)) break;
      offset = marker.range?.[0] ?? offset;
    }
    return offset;
  }
}
