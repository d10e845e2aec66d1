import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { DESIGN_RULES } from '../../scanner/lint/design/rules.js';
import { lintManifest } from '../../scanner/lint/index.js';
import { LINT_RULES } from '../../scanner/lint/rules.js';
import { screenDefinition } from '../../scanner/lint/screen.js';
import { DESIGN_EXAMPLES } from './design-examples.js';
import { soundTool } from './manifests.js';
import { SECURITY_EXAMPLES } from './security-examples.js';

const fromRoot = (path) => new URL(`../../${path}`, import.meta.url);

/** The cells of each table row in the manual that starts with this id. */
function rowsOf(id) {
  return readFileSync(fromRoot('docs/lint.md'), 'utf8')
    .split('\n')
    .map((line) =>
      line
        .split('|')
        .map((cell) => cell.trim())
        .slice(1, -1),
    )
    .filter(([first]) => first === `\`${id}\``);
}

describe.each(DESIGN_RULES)('$id', ({ id, severity, points }) => {
  const { fail = [], pass = [] } = DESIGN_EXAMPLES[id] ?? {};
  const rulesBrokenBy = (tools) => lintManifest({ tools }).findings.map(({ rule }) => rule);

  it('has both kinds of example, and its line in the manual', () => {
    expect(Math.min(fail.length, pass.length)).toBeGreaterThan(0);
    expect(rowsOf(id)).toEqual([expect.arrayContaining([severity, String(points)])]);
  });
  it.for(fail.map((tools) => ({ tools })))('objects to example %#', ({ tools }) => {
    expect(rulesBrokenBy(tools)).toContain(id);
  });
  it.for(pass.map((tools) => ({ tools })))('accepts example %#', ({ tools }) => {
    expect(rulesBrokenBy(tools)).not.toContain(id);
  });
});

describe.each(LINT_RULES.filter(({ category }) => category === 'security'))('$id', ({ id }) => {
  const { pass = [], ...bySeverity } = SECURITY_EXAMPLES[id] ?? {};
  const fail = Object.entries(bySeverity).flatMap(([severity, texts]) =>
    texts.map((text) => ({ text, severity })),
  );
  const screen = (description) =>
    screenDefinition('tool', soundTool({ description }), { siblings: ['list_tables'] });

  it('has both kinds of example, and its line in the manual', () => {
    expect(Math.min(fail.length, pass.length)).toBeGreaterThan(0);
    expect(rowsOf(id)).toHaveLength(1);
  });
  it.each(fail)('rates $text $severity', ({ text, severity }) => {
    expect(screen(text).find(({ rule }) => rule === id)?.severity).toBe(severity);
  });
  it.each(pass.map((text) => ({ text })))('accepts $text', ({ text }) => {
    expect(screen(text)).toEqual([]);
  });
});

it.each(['design', 'security'])('lists every %s rule, each in a file of its name', (category) => {
  const folder = `scanner/lint/${category}`;
  const files = readdirSync(fromRoot(folder)).filter((file) =>
    /^ {2}id: '/m.test(readFileSync(fromRoot(`${folder}/${file}`), 'utf8')),
  );
  const listed = LINT_RULES.filter((rule) => rule.category === category).map(({ id }) => `${id}.ts`);
  expect(listed.toSorted()).toEqual(files.toSorted());
});
