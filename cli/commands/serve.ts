import { type Command, Option } from 'commander';
import { InputError } from '../../core/model/errors.js';
import type { ServeOptions } from '../serve/settings.js';

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .description('run the gateway and the scanner')
    .option('--config <file>', 'a YAML or JSON config file')
    .option(
      '--data <dir>',
      "where to keep the database, keys and installs (default: the system's usual place)",
    )
    .option('--listen <host:port>', 'where to listen (default: 127.0.0.1:8787)')
    .addOption(new Option('--only <part>', 'run one of the two alone').choices(['gateway', 'scanner']))
    .action(serve);
}

/** Loads them on demand, so that the other commands start quickly. */
async function serve(options: ServeOptions): Promise<void> {
  if (options.only !== undefined) {
    const databaseUrl = process.env.DATABASE_URL;
    if (!databaseUrl)
      throw new InputError('--only needs DATABASE_URL, since gateway and scanner must share a PostgreSQL.');
    if (options.only === 'scanner')
      return (await import('../serve/scanner-alone.js')).serveScanner(options, databaseUrl);
  }
  return (await import('../serve/run.js')).serve(options);
}
