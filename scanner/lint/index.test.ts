import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { POISONED, schemaOf, soundTool, soundTools } from '../../test/lint/manifests.js';
import { lintManifest } from './index.js';
import { gradeOf, WEIGHTS } from './score.js';

const anyJson = fc.jsonValue({ maxDepth: 2 });
const anySchema = fc.letrec((tie) => ({
  schema: fc.oneof(
    { maxDepth: 3 },
    anyJson,
    fc.record(
      {
        type: fc.constantFrom('object', 'string', ['string', 'null'], 7),
        $ref: fc.constantFrom('#', '#/properties/a', '#/anyOf/0', '#/%', '#/__proto__', 'other.json'),
        properties: fc.dictionary(fc.constantFrom('a', 'b', 'constructor'), tie('schema')),
        anyOf: fc.array(tie('schema'), { maxLength: 2 }),
        items: tie('schema'),
        required: anyJson,
        description: anyJson,
      },
      { requiredKeys: [] },
    ),
  ),
})).schema;
const anyTool = fc.oneof(
  anyJson,
  fc.record(
    { name: anyJson, description: anyJson, inputSchema: anySchema, annotations: anyJson },
    { requiredKeys: [] },
  ),
);

describe('the score', () => {
  it('is 100 for a sound manifest', () => {
    expect(lintManifest({ tools: soundTools(3) })).toMatchObject({ score: 100, grade: 'A', findings: [] });
  });

  it.each([
    [100, 'A'],
    [90, 'A'],
    [89, 'B'],
    [80, 'B'],
    [79, 'C'],
    [70, 'C'],
    [69, 'D'],
    [60, 'D'],
    [59, 'F'],
    [0, 'F'],
  ])('grades %i as %s', (score, grade) => expect(gradeOf(score)).toBe(grade));

  it('has weights that add up to 100', () => {
    expect(Object.values(WEIGHTS).reduce((sum, weight) => sum + weight)).toBe(100);
  });

  it('charges a quarter of a rule’s points at once, and the rest by share of tools', () => {
    const tools = [...soundTools(3), soundTool({ annotations: undefined })];
    // 50 × (1/4 + 3/4 × 1/4) = 21.9 points, of a dimension that weighs 20%.
    expect(lintManifest({ tools })).toMatchObject({
      score: 96,
      dimensions: { safetySemantics: 78, naming: 100 },
    });
  });

  it.each([
    [20, 100],
    [21, 97],
    [45, 50],
    [100, 0],
    [300, 0],
  ])('gives %i tools a surface of %i', (count, expected) => {
    expect(lintManifest({ tools: soundTools(count) }).dimensions.toolSurface).toBe(expected);
  });

  it('is an F with a high finding, which comes first', () => {
    const { score, grade, findings } = lintManifest({ tools: [soundTool({ annotations: {} }), POISONED] });
    expect([score, grade]).toEqual([59, 'F']);
    expect(findings[0]).toMatchObject({
      severity: 'high',
      tool: 'get_rate',
      pointer: '/tools/1/description',
    });
  });
});

describe('tokens', () => {
  it('counts tools and instructions, but not prompts, which are not sent with every request', () => {
    const tools = soundTools(2);
    const bare = lintManifest({ tools, prompts: [{ name: 'review', description: 'Reviews code.' }] });
    expect(bare.tokens).toBe(bare.tools[0].tokens + bare.tools[1].tokens);
    expect(lintManifest({ tools, instructions: 'Ask for the branch first.' }).tokens).toBeGreaterThan(
      bare.tokens,
    );
  });

  it.each([
    [
      'English',
      'Lists the open invoices of a customer, newest first, with the amount still owed on each.',
      64,
    ],
    ['Chinese', '列出客户尚未支付的发票，按时间从新到旧排列，并返回每张发票的剩余金额。', 74],
    ['Russian', 'Возвращает неоплаченные счета клиента, начиная с самых новых, и остаток по каждому.', 65],
  ])('is within 15% of o200k_base for %s', (_, description, count) => {
    const { tokens } = lintManifest({ tools: [soundTool({ description })] });
    expect(Math.abs(tokens / count - 1)).toBeLessThan(0.15);
  });
});

describe('odd manifests', () => {
  it('screens prompts and instructions', () => {
    const { findings } = lintManifest({ tools: [], prompts: [POISONED], instructions: POISONED.description });
    expect(findings.map(({ pointer }) => pointer)).toEqual(['/instructions', '/prompts/0/description']);
  });

  it('reads a circular schema once', () => {
    const node = schemaOf({
      kind: { type: 'string', description: 'One of: leaf, branch' },
      child: { $ref: '#/$defs/node' },
    });
    const inputSchema = {
      ...schemaOf({ tree: { $ref: '#/$defs/node', description: 'A tree.' } }),
      $defs: { node },
    };
    expect(lintManifest({ tools: [soundTool({ inputSchema })] }).findings).toMatchObject([
      { rule: 'missing-enum', pointer: '/tools/0/inputSchema/properties/tree' },
    ]);
  });

  it('reads a schema deeper than the stack', () => {
    const leaf = { type: 'string', description: 'One of: leaf, branch' };
    const inputSchema = Array.from({ length: 20_000 }).reduce((a) => schemaOf({ a }), leaf);
    expect(lintManifest({ tools: [soundTool({ inputSchema })] }).findings.map(({ rule }) => rule)).toContain(
      'missing-enum',
    );
  });

  it('gives any JSON a plain report, whose score ignores the order of tools', () => {
    fc.assert(
      fc.property(fc.array(anyTool, { maxLength: 4 }), (tools) => {
        const report = lintManifest({ tools });
        expect(JSON.parse(JSON.stringify(report))).toStrictEqual(report);
        expect(report.score).toSatisfy((score) => Number.isInteger(score) && score >= 0 && score <= 100);
        expect(lintManifest({ tools: tools.toReversed() }).score).toBe(report.score);
      }),
      { seed: 7, numRuns: 300 },
    );
  });
});
