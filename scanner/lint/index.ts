import { asObject, asString, type Json } from '../../core/json/value.js';
import { type LintFinding, type LintReport, severityRank } from '../../core/model/lint.js';
import { DESIGN_RULES } from './design/rules.js';
import { scoreOf, type Verdict } from './score.js';
import { createScreen, type DefinitionKind } from './screen.js';
import { estimateTokens } from './tokens.js';
import { readTool } from './tool.js';

/** What a server lists, as JSON values. Nothing about their shape is taken on trust. */
export interface LintInput {
  readonly tools: readonly unknown[];
  readonly prompts?: readonly unknown[] | undefined;
  readonly instructions?: string | null | undefined;
}

/** Judges a manifest's design and screens its text. Pure, and linear in the manifest's size. */
export function lintManifest(input: LintInput): LintReport {
  const tools = (input.tools as readonly Json[]).map(readTool);
  const instructionTokens = input.instructions ? estimateTokens(input.instructions) : 0;
  const tokens = tools.reduce((sum, tool) => sum + tool.tokens, instructionTokens);
  const verdicts = DESIGN_RULES.map((rule) => ({ rule, flaws: rule.check({ tools, tokens }) }));
  const findings = [...securityFindings(input), ...verdicts.flatMap(designFindings)].sort(
    (a, b) => severityRank(b.severity) - severityRank(a.severity),
  );
  const { score, grade, dimensions } = scoreOf(verdicts, tools.length, findings[0]?.severity === 'high');
  return {
    score,
    grade,
    tokens,
    dimensions,
    tools: tools.map((tool) => ({ name: tool.name, tokens: tool.tokens })),
    findings,
  };
}

function designFindings({ rule, flaws }: Verdict): LintFinding[] {
  return flaws.map(({ tool, message, pointer = '' }) => ({
    rule: rule.id,
    category: 'design',
    severity: rule.severity,
    tool: tool?.name ?? null,
    message,
    fix: rule.fix,
    pointer: (tool?.pointer ?? '/tools') + pointer,
  }));
}

function securityFindings({ tools, prompts = [], instructions }: LintInput): LintFinding[] {
  const screen = createScreen(
    [...tools, ...prompts].flatMap((one) => asString(asObject(one as Json)?.name) ?? []),
  );
  const screenAt = (base: string, kind: DefinitionKind, definition: unknown): LintFinding[] =>
    screen(kind, definition).map((finding) => ({ ...finding, pointer: base + finding.pointer }));
  return [
    ...screenAt('/instructions', 'instructions', instructions),
    ...tools.flatMap((tool, index) => screenAt(`/tools/${index}`, 'tool', tool)),
    ...prompts.flatMap((prompt, index) => screenAt(`/prompts/${index}`, 'prompt', prompt)),
  ];
}
