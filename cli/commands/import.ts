import type { Command } from 'commander';
import { adminCommand, collect } from '../admin-api.js';
import type { ImportOptions } from '../import/run.js';

export function addImportCommand(program: Command): void {
  adminCommand(
    program,
    'import [files...]',
    "add the servers in a client's settings; with no file, in those found here",
  )
    .option('--dry-run', 'show the plan and change nothing; needs no gateway')
    .option('-y, --yes', 'at a terminal, do not ask after showing the plan')
    .option('--only <name>', 'take only this server (repeatable)', collect)
    .option(
      '--var <name=value>',
      'a value for a variable or input that the file leaves open (repeatable)',
      collect,
    )
    .option('--allow-hosts', 'grant the hosts that the plan lists')
    .option('--writable', 'mount every path argument writable')
    .action(async (files: string[], options: ImportOptions) => {
      const { runImport } = await import('../import/run.js');
      await runImport(files, options);
    });
}
