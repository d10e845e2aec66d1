import { problemText } from '../../core/config/validate.js';
import { SourceError, YamlSource } from '../../core/config/yaml-source.js';
import { InputError } from '../../core/model/errors.js';
import { FieldError } from '../../core/model/field-error.js';
import type { DraftCheck } from '../../core/model/policy-drafts.js';
import { policySchema, type Rule } from '../../core/model/policy.js';
import { compilePolicy, PolicyError } from './compile.js';
import { readPolicy } from './text.js';

/** In the order in which they are written. */
export function rulesOf(text: string): Rule[] {
  return new YamlSource('policy', text).read(policySchema).rules;
}

export function checkDraft(draft: string): DraftCheck {
  try {
    const { text } = readPolicy('policy', draft);
    return { problems: [], rules: rulesOf(text) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const found =
      error instanceof SourceError
        ? error.problems
        : [{ line: 1, column: 1, path: [], message: error.message }];
    const problems = found.map((problem) => ({
      line: problem.line,
      column: problem.column,
      message: problemText(problem),
    }));
    return { problems, rules: null };
  }
}

/** What the schema cannot tell of one rule. `replaced` is the id of the rule whose place it takes. */
export function checkRule(rule: Rule, text: string, replaced: string): void {
  if (rule.id !== replaced && rulesOf(text).some(({ id }) => id === rule.id))
    throw new FieldError({ path: 'rule.id', message: `another rule has the id "${rule.id}"` });
  try {
    compilePolicy({ rules: [rule] });
  } catch (error) {
    if (!(error instanceof PolicyError)) throw error;
    throw new FieldError(...error.problems.map(({ message }) => ({ path: 'rule.when', message })));
  }
}
