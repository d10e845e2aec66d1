// Measures the linter and the class suggestions on a folder of real manifests. See docs/lint.md.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { readManifestFile } from '../cli/lint/manifest-file.js';
import { formatTable, note, print } from '../cli/output.js';
import { parseJson } from '../core/json/parse.js';
import { asObject, type JsonObject } from '../core/json/value.js';
import { messageOf } from '../core/model/errors.js';
import type { LintReport } from '../core/model/lint.js';
import type { RiskClass } from '../core/model/policy.js';
import { compileGlob } from '../core/text/glob.js';
import { printable } from '../core/text/printable.js';
import { readTextFile } from '../core/text/read-text-file.js';
import { hintsOf, riskOf } from '../gateway/servers/hints.js';
import { soundsDestructive, suggestClass } from '../gateway/servers/suggest-class.js';
import { lintManifest } from '../scanner/lint/index.js';
import { LINT_RULES } from '../scanner/lint/rules.js';

interface Server {
  readonly file: string;
  readonly tools: readonly JsonObject[];
  readonly report: LintReport;
}

interface Guess {
  readonly declared: RiskClass;
  readonly suggested: RiskClass;
  readonly overruled: boolean;
}

function share(part: number, whole: number): string {
  return `${part} of ${whole}${whole === 0 ? '' : ` (${((100 * part) / whole).toFixed(1)}%)`}`;
}

function shareOf<Item>(items: readonly Item[], holds: (item: Item) => boolean): string {
  return share(items.filter(holds).length, items.length);
}

function target(what: string, met: boolean): string {
  if (!met) process.exitCode = 1;
  return `${met ? 'ok  ' : 'MISS'}  ${what}`;
}

function median(values: readonly number[]): number | undefined {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

function security(servers: readonly Server[]): string[] {
  const held = servers.filter(({ report }) => report.findings.some(({ severity }) => severity === 'high'));
  return [
    target(
      `Servers with a high finding: ${share(held.length, servers.length)}; target under 1%`,
      held.length < servers.length / 100,
    ),
    ...servers.flatMap(({ file, report }) =>
      report.findings
        .filter(({ category }) => category === 'security')
        .map(({ severity, rule, tool, message }) =>
          printable(`      ${severity} ${rule} ${file} ${tool}: ${message}`),
        ),
    ),
  ];
}

function tokens(servers: readonly Server[], recorded: JsonObject): string[] {
  const errors = servers.flatMap(({ file, report }) => {
    const count = asObject(recorded[file])?.o200k_base_tokens;
    return typeof count === 'number' ? [Math.abs(report.tokens / count - 1)] : [];
  });
  const close = errors.filter((error) => error <= 0.15).length;
  return [
    target(
      `Token counts within 15%: ${share(close, errors.length)}; target 95%`,
      close / errors.length >= 0.95,
    ),
    `      median error ${(100 * (median(errors) ?? 0)).toFixed(1)}%, largest ${(100 * Math.max(0, ...errors)).toFixed(1)}%`,
  ];
}

function guessesOf({ tools }: Server): Guess[] {
  return tools.flatMap((tool) => {
    const { name, description, annotations } = tool;
    const { readOnlyHint, destructiveHint } = asObject(annotations) ?? {};
    if (typeof name !== 'string' || typeof (readOnlyHint ?? destructiveHint) !== 'boolean') return [];
    const suggested = suggestClass({ name, description: typeof description === 'string' ? description : '' });
    return [{ declared: riskOf(hintsOf(tool)), suggested, overruled: soundsDestructive({ name }) }];
  });
}

function accuracy(guesses: readonly Guess[], risk: RiskClass): string {
  const suggested = guesses.filter((guess) => guess.suggested === risk);
  const declared = guesses.filter((guess) => guess.declared === risk);
  const isRight = (guess: Guess): boolean => guess.suggested === guess.declared;
  return `precision ${shareOf(suggested, isRight)}, recall ${shareOf(declared, isRight)}`;
}

function classes(servers: readonly Server[]): string[] {
  const annotated = servers.map(guessesOf).filter((guesses) => guesses.length > 0);
  const guesses = annotated.flat();
  const reads = guesses.filter(({ suggested }) => suggested === 'read');
  const precision = reads.filter(({ declared }) => declared === 'read').length / reads.length;
  // Tune on the odd servers only, so that the even ones stay a fair test.
  const even = annotated.filter((_, index) => index % 2 === 1).flat();
  return [
    target(`Suggested as read: ${accuracy(guesses, 'read')}; target 95% precision`, precision >= 0.95),
    `      on every second of the ${annotated.length} annotated servers: ${accuracy(even, 'read')}`,
    `      as write: ${accuracy(guesses, 'write')}`,
    `      as destructive: ${accuracy(guesses, 'destructive')}`,
    `      read-only claims overruled by the name: ${shareOf(
      guesses.filter(({ declared }) => declared === 'read'),
      ({ overruled }) => overruled,
    )}`,
  ];
}

function design(servers: readonly Server[]): string[] {
  const reports = servers.map(({ report }) => report);
  const flawed = ({ findings }: LintReport, id: string): number =>
    findings.filter(({ rule }) => rule === id).length;
  const rates = formatTable<string>(
    {
      RULE: (id) => id,
      'SERVERS WITH ANY': (id) => shareOf(reports, (report) => flawed(report, id) > 0),
      'ON EVERY TOOL': (id) =>
        shareOf(reports, (report) => flawed(report, id) >= Math.max(1, report.tools.length)),
    },
    LINT_RULES.filter(({ category }) => category === 'design').map(({ id }) => id),
  );
  return [
    `\nDesign of ${reports.length} servers. Medians: score ${median(reports.map(({ score }) => score))}, ` +
      `${median(reports.map(({ tools }) => tools.length))} tools, ${median(reports.map((report) => report.tokens))} tokens`,
    ...['A', 'B', 'C', 'D', 'F'].map(
      (letter) => `${letter}  ${shareOf(reports, ({ grade }) => grade === letter)}`,
    ),
    rates,
  ];
}

async function calibrate(folder: string, options: { tokenCounts?: string; compare: string }): Promise<void> {
  const files = readdirSync(folder)
    .filter((name) => name.endsWith('.json'))
    .sort();
  const servers: Server[] = [];
  for (const file of files) {
    try {
      const { manifest } = await readManifestFile(join(folder, file));
      servers.push({ file, tools: manifest.tools, report: lintManifest(manifest) });
    } catch (error) {
      note(`${file}: ${messageOf(error)}`);
    }
  }
  const recorded = options.tokenCounts && asObject(parseJson(await readTextFile(options.tokenCounts)));
  const isCompared = compileGlob(options.compare);
  const lines = [
    target(
      `Files linted: ${share(servers.length, files.length)}`,
      files.length > 0 && servers.length === files.length,
    ),
    ...security(servers),
    ...(recorded ? tokens(servers, recorded) : []),
    ...classes(servers),
    ...design(servers.filter(({ file }) => isCompared(file))),
  ];
  await print(lines.join('\n'));
}

await new Command('calibrate-lint')
  .argument('<folder>', 'one manifest per .json file')
  .option('--token-counts <file>', 'true counts, as {"FILE": {"o200k_base_tokens": N}}')
  .option('--compare <glob>', 'the files whose grades and rates to show', '*')
  .action(calibrate)
  .parseAsync()
  .catch((error: unknown) => {
    note(messageOf(error));
    process.exitCode = 2;
  });
