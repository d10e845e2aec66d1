import { acceptsStrings, hasKeyword, type Parameter } from '../parameters.js';
import { oneOf, phrases } from '../text/phrases.js';
import { plainText } from '../text/plain.js';
import { type DesignRule, eachParameter } from './rule.js';

const VALUE = `'?[\\w.+-]{1,30}'?`;
const QUOTED_VALUE = `'[\\w.+-]{1,30}'`;
const SERIES = `${VALUE}(?:,| or| ?[|/]) ?${VALUE}`;

const CHOICES = phrases(
  `${oneOf('one of, (?:valid|allowed|possible|supported|accepted|available) (?:values|options), options, choices')}(?: are| is| the following)?:? [(\\[]?(?:- )?${SERIES}`,
  `${QUOTED_VALUE}(?: \\([^)]{1,40}\\))?,? or ${QUOTED_VALUE}`,
  `${QUOTED_VALUE}, ${QUOTED_VALUE}, ${QUOTED_VALUE}`,
  `[:(] ?${VALUE}(?:, ${VALUE}){1,12},? or ${VALUE}(?=[.)]|$)`,
  `asc(?:ending)?'?(?: or |, |/)'?desc(?:ending)?`,
  `\\(${VALUE}(?:(?:, | ?\\| ?)${VALUE}){2,12}\\)`,
);

/** Examples, strings that hold several values, and another parameter's values are not a closed choice. */
const OPEN_ENDED = phrases(
  `e\\.?g|examples?|such as|like|etc|separated|required (?:for|if|when)|(?:only|used) (?:for|with|when)|\\.\\.\\.`,
);

function listsChoices({ description }: Parameter): boolean {
  const text = plainText(description.replaceAll(/["`]/g, "'"));
  return CHOICES.test(text) && !OPEN_ENDED.test(text);
}

export const missingEnum: DesignRule = {
  id: 'missing-enum',
  dimension: 'schemaClarity',
  severity: 'medium',
  points: 30,
  reason: 'A choice typed as an open string becomes a guess, then an error, then a retry.',
  fix: 'List the allowed values in "enum".',
  check: eachParameter(
    'The description lists choices, but any string is accepted, for',
    (parameter) =>
      acceptsStrings(parameter) &&
      !hasKeyword(parameter, 'enum', 'const', 'pattern', 'format') &&
      listsChoices(parameter),
  ),
};
