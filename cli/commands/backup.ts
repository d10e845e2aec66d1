import type { Command } from 'commander';
import type { BackupOptions } from '../backup/backup.js';
import type { RestoreOptions } from '../backup/restore.js';

export function addBackupCommands(program: Command): void {
  program
    .command('backup')
    .description('write the database and the keys to one file, whether or not the gateway is running')
    .requiredOption('--out <file>', 'where to write it; - for stdout')
    .option('--no-keys', 'leave the master key and the signing key out')
    .option('--data <dir>', "the gateway's data folder")
    .option('--json', 'print one JSON value')
    .action(async (options: BackupOptions) =>
      (await import('../backup/backup.js')).backUp(options, process.env),
    );

  program
    .command('restore')
    .description('put a backup into an empty data folder, or into the empty database of DATABASE_URL')
    .argument('<file>', 'what "gatehouse backup" wrote')
    .option('--data <dir>', 'the data folder to fill')
    .option('--json', 'print one JSON value')
    .action(async (file: string, options: RestoreOptions) =>
      (await import('../backup/restore.js')).restore(file, options, process.env),
    );
}
