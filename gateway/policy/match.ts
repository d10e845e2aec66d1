import { HINTS, type MatchFields } from '../../core/model/policy.js';
import { compileGlobs } from '../../core/text/glob.js';
import type { Facts } from './facts.js';

type Test = (facts: Facts) => boolean;

type Compilers = {
  readonly [Field in keyof MatchFields]-?: (value: NonNullable<MatchFields[Field]>) => Test;
};

function globsOn(read: (facts: Facts) => string | undefined): (patterns: string[]) => Test {
  return (patterns) => {
    const matches = compileGlobs(patterns);
    return (facts) => {
      const text = read(facts);
      return text !== undefined && matches(text);
    };
  };
}

function oneOf<T>(read: (facts: Facts) => T | undefined): (values: T[]) => Test {
  return (values) => (facts) => values.includes(read(facts) as T);
}

function below(read: (facts: Facts) => number | undefined): (limit: number) => Test {
  return (limit) => (facts) => (read(facts) ?? Infinity) < limit;
}

/** One entry per field, so a field added to the schema cannot be forgotten here. */
const COMPILERS: Compilers = {
  methods: oneOf(({ method }) => method),
  servers: globsOn(({ server }) => server),
  tools: globsOn(({ tool }) => tool),
  users: globsOn(({ user }) => user),
  groups: (patterns) => {
    const matches = compileGlobs(patterns);
    return ({ groups }) => groups.some(matches);
  },
  resources: globsOn(({ resource }) => resource),
  prompts: globsOn(({ prompt }) => prompt),
  risk: oneOf(({ risk }) => risk),
  annotations:
    (wanted) =>
    ({ hints }) =>
      hints !== undefined && HINTS.every((hint) => (wanted[hint] ?? hints[hint]) === hints[hint]),
  safetyBelow: below(({ safety }) => safety?.score),
  floorBelow: below(({ safety }) => safety?.floor),
  bands: oneOf(({ safety }) => safety?.band ?? 'unscored'),
  flags:
    (ids) =>
    ({ safety }) =>
      safety?.flags.some(({ id }) => ids.includes(id)) ?? false,
  qualityBelow: below(({ quality }) => quality),
  vulnerabilities: (severities) => (facts) =>
    severities.some((severity) => facts.vulnerabilities?.includes(severity)),
  installScripts: (wanted) => (facts) => facts.installScripts === wanted,
  sandboxed: (wanted) => (facts) => facts.sandboxed === wanted,
  elicitation: oneOf(({ elicitation }) => elicitation),
};

export interface Mismatch {
  readonly kind: 'mismatch';
  readonly field: string;
}

/** Gives the first field that does not match, or undefined where all that are given do. */
export function compileMatch(fields: MatchFields): (facts: Facts) => Mismatch | undefined {
  const tests = Object.entries(COMPILERS).flatMap(([field, compile]) => {
    const value = fields[field as keyof MatchFields];
    const mismatch: Mismatch = { kind: 'mismatch', field };
    return value === undefined ? [] : [{ mismatch, test: (compile as (value: unknown) => Test)(value) }];
  });
  return (facts) => {
    for (const { mismatch, test } of tests) if (!test(facts)) return mismatch;
    return undefined;
  };
}
