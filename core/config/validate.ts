import { z } from 'zod';
import { FieldError } from '../model/field-error.js';
import { printable, quoted } from '../text/printable.js';
import { nearest } from '../text/suggest.js';

export type KeyPath = readonly PropertyKey[];

export interface Problem {
  readonly path: KeyPath;
  readonly message: string;
}

export type Validation<T> =
  { readonly ok: true; readonly value: T } | { readonly ok: false; readonly problems: readonly Problem[] };

const TYPE_WORDS: Readonly<Record<string, string>> = {
  string: 'text (put it in quotes)',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list, such as [a, b]',
  object: 'a mapping of keys to values',
  record: 'a mapping of keys to values',
};

/** Checks input against a schema, and words each problem for the person who wrote it. Values are never echoed. */
export function validate<T>(schema: z.ZodType<T>, input: unknown): Validation<T> {
  const knownKeys = new Map<string, string[]>();
  const parsed = schema.safeParse(input, {
    error: (issue) => {
      if (issue.code === 'unrecognized_keys' && issue.inst instanceof z.ZodObject) {
        knownKeys.set(keyPathText(issue.path ?? []), Object.keys(issue.inst.shape));
      }
      return wordingFor(issue);
    },
  });
  if (parsed.success) return { ok: true, value: parsed.data };

  const problems = parsed.error.issues.flatMap((issue): Problem[] => {
    if (issue.code !== 'unrecognized_keys') return [issue];
    const known = knownKeys.get(keyPathText(issue.path)) ?? [];
    return issue.keys.map((key) => ({
      path: [...issue.path, key],
      message: `unknown key ${quoted(key)}. ${advice(key, known, 'The keys here are')}`,
    }));
  });
  return { ok: false, problems };
}

/** For input that has no lines to point at, such as a request body. */
export function parseInput<T>(schema: z.ZodType<T>, input: unknown): T {
  const checked = validate(schema, input);
  if (checked.ok) return checked.value;
  throw new FieldError(
    ...checked.problems.slice(0, 10).map(({ path, message }) => ({ path: keyPathText(path), message })),
  );
}

export function problemText({ path, message }: Problem): string {
  return path.length === 0 ? message : `${keyPathText(path)}: ${message}`;
}

function keyPathText(path: KeyPath): string {
  const steps = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${printable(String(key))}`));
  return steps.join('').replace(/^\./, '');
}

function wordingFor(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'invalid_type': {
      const expected = TYPE_WORDS[issue.expected] ?? issue.expected;
      return issue.input === undefined ? 'this key is required' : `expected ${expected}`;
    }
    case 'invalid_value': {
      const values = issue.values.map(String);
      if (typeof issue.input !== 'string') return `expected one of ${values.join(', ')}`;
      return `${quoted(issue.input)} is not allowed. ${advice(issue.input, values, 'The choices are')}`;
    }
    case 'invalid_key':
      return issue.issues[0]?.message;
    default:
      return undefined;
  }
}

function advice(word: string, candidates: readonly string[], listIntroduction: string): string {
  const suggestion = nearest(word, candidates);
  return suggestion ? `Did you mean "${suggestion}"?` : `${listIntroduction} ${candidates.join(', ')}.`;
}
