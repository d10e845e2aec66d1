import type { Command } from 'commander';
import type { ServeOptions } from '../serve/settings.js';

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .description('run the gateway')
    .option('--config <file>', 'a YAML or JSON config file')
    .option(
      '--data <dir>',
      "where to keep the database, keys and installs (default: the system's usual place)",
    )
    .option('--listen <host:port>', 'where to listen (default: 127.0.0.1:8787)')
    // Loaded on demand, so that the other commands start quickly.
    .action(async (options: ServeOptions) => (await import('../serve/run.js')).serve(options));
}
