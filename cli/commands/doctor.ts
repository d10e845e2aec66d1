import type { Command } from 'commander';
import { printableLines } from '../../core/text/printable.js';
import { print, printJson } from '../output.js';
import type { ServeOptions } from '../serve/settings.js';

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('check the container engine, namespaces, database and keys')
    .option('--config <file>', 'the config file that the gateway uses')
    .option('--data <dir>', 'its data folder')
    .option('--json', 'print one JSON value')
    .action(async (options: ServeOptions & { json?: boolean }) => {
      const checks = await (await import('../serve/examine.js')).examine(options);
      const healthy = checks.every(({ ok }) => ok);
      if (!healthy) process.exitCode = 1;
      if (options.json) return printJson(checks);
      const lines = checks.map(
        ({ name, ok, detail, remedy }) =>
          `${!ok ? 'FAIL' : remedy ? 'note' : 'ok  '}  ${name}: ${detail}${remedy ? `\n      ${remedy}` : ''}`,
      );
      return print(
        printableLines(
          `${lines.join('\n')}\n\n${healthy ? 'Gatehouse can run here.' : 'Gatehouse cannot do its job until this is mended.'}`,
        ),
      );
    });
}
