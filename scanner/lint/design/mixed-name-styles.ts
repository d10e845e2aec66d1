import type { DesignRule } from './rule.js';

const STYLES = [
  { style: 'snake_case', mark: /_/ },
  { style: 'kebab-case', mark: /-/ },
  { style: 'camelCase', mark: /[a-z][A-Z]/ },
] as const;

/** A single word fits any style, and a name with two marks usually has a prefix. Neither is judged. */
function styleOf(name: string): string | undefined {
  const found = STYLES.filter(({ mark }) => mark.test(name));
  return found.length === 1 ? found[0]?.style : undefined;
}

export const mixedNameStyles: DesignRule = {
  id: 'mixed-name-styles',
  dimension: 'naming',
  severity: 'low',
  points: 40,
  reason: 'A model that has seen one style guesses the other names in it.',
  fix: 'Use one style for every name.',
  check({ tools }) {
    const usual = STYLES.map(({ style }) => ({
      style,
      count: tools.filter(({ name }) => styleOf(name) === style).length,
    })).reduce((best, next) => (next.count > best.count ? next : best)).style;
    return tools.flatMap((tool) => {
      const style = styleOf(tool.name) ?? usual;
      return style === usual
        ? []
        : [{ tool, message: `The name is in ${style}, where others are in ${usual}.`, pointer: '/name' }];
    });
  },
};
