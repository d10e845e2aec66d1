import { isMap, isSeq, stringify } from 'yaml';
import { z } from 'zod';
import { configSchema } from '../../core/config/schema.js';
import { YamlSource } from '../../core/config/yaml-source.js';
import { NotFoundError } from '../../core/model/errors.js';
import { policySchema, type RuleException } from '../../core/model/policy.js';
import { quoted } from '../../core/text/printable.js';
import { nearest } from '../../core/text/suggest.js';
import { compilePolicy, type Policy, PolicyError } from './compile.js';

export const STYLE = { lineWidth: 0, flowCollectionPadding: false };

export interface ReadPolicy {
  readonly policy: Policy;
  /** The policy alone, as YAML. */
  readonly text: string;
}

/** Reads a policy file, or the policy of a config file. Every problem is reported with its line. */
export function readPolicy(name: string, text: string): ReadPolicy {
  const source = new YamlSource(name, text);
  const isConfig =
    !source.document.has('rules') && Object.keys(configSchema.shape).some((key) => source.document.has(key));
  return isConfig
    ? policyOfConfig(source)
    : { policy: compileAt(source, [], source.read(policySchema)), text };
}

export function policyOfConfig(source: YamlSource): ReadPolicy {
  const { policy } = source.read(z.object({ policy: policySchema }));
  return { policy: compileAt(source, ['policy'], policy), text: stringify(policy, STYLE) };
}

function compileAt(
  source: YamlSource,
  prefix: readonly string[],
  document: z.output<typeof policySchema>,
): Policy {
  try {
    return compilePolicy(document);
  } catch (error) {
    if (!(error instanceof PolicyError)) throw error;
    throw source.errorFor(
      error.problems.map(({ path, message }) => ({ path: [...prefix, ...path], message })),
    );
  }
}

/** The policy's text with one more exception on a rule, and its comments kept. */
export function withException(text: string, ruleId: string, exception: RuleException): string {
  const { document } = new YamlSource('policy', text);
  const listed = document.get('rules');
  const rules = isSeq(listed) ? listed.items.filter(isMap) : [];
  const rule = rules.find((candidate) => candidate.get('id') === ruleId);
  if (!rule) {
    const suggestion = nearest(
      ruleId,
      rules.map((candidate) => String(candidate.get('id'))),
    );
    throw new NotFoundError(
      `The policy has no rule ${quoted(ruleId)}.${suggestion ? ` Did you mean "${suggestion}"?` : ''}`,
    );
  }
  // A copy, since the list may be shared with another rule through an alias.
  const earlier = (rule.toJS(document) as { except?: unknown[] }).except ?? [];
  const entries = [...earlier, exception].map((entry) => document.createNode(entry, { flow: true }));
  rule.set('except', document.createNode(entries));
  return document.toString(STYLE);
}
