import { type Command, InvalidArgumentError } from 'commander';
import type { ScanOptions } from '../scan/run.js';

function parseScore(text: string): number {
  if (!/^\d{1,3}$/.test(text) || Number(text) > 100) throw new InvalidArgumentError('Expected 0 to 100.');
  return Number(text);
}

export function addScanCommand(program: Command): void {
  program
    .command('scan')
    .description('score a package and test that it starts; needs no gateway')
    .argument('<server>', 'npm:NAME[@VERSION], pypi:NAME[==VERSION] or a URL')
    .argument('[args...]', "the package's arguments, after --")
    .option('--no-start', 'only look it up: neither run nor contact it')
    .option('--bin <name>', "which of the package's programs to start")
    .option('--min-safety <score>', 'exit with 1 if Safety is lower', parseScore)
    .option('--min-quality <score>', 'exit with 1 if Quality is lower', parseScore)
    .option('--config <file>', 'a config file, for its scanner and sandbox sections')
    .option('--json', 'print one JSON value')
    .action(async (server: string, args: string[], options: ScanOptions) =>
      (await import('../scan/run.js')).scan(server, args, options),
    );
}
