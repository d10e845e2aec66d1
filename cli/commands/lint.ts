import { type Command, InvalidArgumentError, Option } from 'commander';
import { LINT_SEVERITIES } from '../../core/model/lint.js';
import type { LintOptions } from '../lint/run.js';

export function addLintCommand(program: Command): void {
  program
    .command('lint')
    .description('grade tool manifests, and screen them for text that tries to steer a model')
    .argument('<file...>', 'a tools/list result, its JSON-RPC envelope or a bare array; - reads stdin')
    .addOption(
      new Option('--format <format>', 'how to print').choices(['text', 'json', 'sarif']).default('text'),
    )
    .addOption(new Option('--json', 'the same as --format json').conflicts('format'))
    .option('--all', 'in text, list every finding and every tool')
    .addOption(
      new Option('--fail-on <severity>', 'exit 1 on a finding this serious or worse')
        .choices([...LINT_SEVERITIES, 'never'])
        .default('high'),
    )
    .option('--min-score <score>', 'exit 1 if a file scores lower', parseScore)
    .option('--ignore <rule>', 'leave out a rule’s findings; may be repeated', addRules)
    .option('--requests-per-day <count>', 'the rate for the yearly cost', parseAmount, 1000)
    .option('--price-per-million <dollars>', 'the price of a million input tokens', parseAmount, 3)
    .action(async (files: string[], { json, ...options }: LintOptions & { json?: boolean }) => {
      const { runLint } = await import('../lint/run.js');
      process.exitCode = await runLint(files, json ? { ...options, format: 'json' } : options);
    });
}

const AMOUNT = /^(?:\d{1,12}(?:\.\d{1,12})?|\.\d{1,12})$/;

function parseAmount(text: string): number {
  if (AMOUNT.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a plain number such as 2500 or 0.25, with no sign, unit or comma.');
}

function parseScore(text: string): number {
  if (AMOUNT.test(text) && Number(text) <= 100) return Number(text);
  throw new InvalidArgumentError('Give a number from 0 to 100.');
}

function addRules(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...text.split(',').map((id) => id.trim())];
}
