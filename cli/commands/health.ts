import type { Command } from 'commander';
import { AdminApi, type AdminOptions } from '../admin-api.js';
import { print } from '../output.js';

export function addHealthCommand(program: Command): void {
  program
    .command('health')
    .description('exit with 0 if the local gateway or scanner is ready')
    .option('--data <dir>', 'its data folder')
    .action(async (options: AdminOptions) => {
      await (await AdminApi.connect(options)).checkReady();
      await print('ready');
    });
}
