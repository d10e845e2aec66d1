import type { Command } from 'commander';
import type { SecretSummary } from '../../core/model/api.js';
import { AdminApi, adminCommand, type AdminOptions, path } from '../admin-api.js';
import { readHidden } from '../hidden-input.js';
import { note, printJson, printList, shortTime } from '../output.js';

export function addSecretCommands(program: Command): void {
  const secret = program.command('secret').description('store secrets for servers, as ${secret:NAME}');

  adminCommand(secret, 'set <name>', 'store a secret, typed at a prompt or read from standard input').action(
    async (name: string, options: AdminOptions) => {
      const api = await AdminApi.connect(options);
      const value = await readHidden(`Value of ${name}: `);
      const stored = await api.send<Pick<SecretSummary, 'name' | 'usedBy'>>('PUT', path`/secrets/${name}`, {
        value,
      });
      if (options.json) return printJson(stored);
      const effect =
        stored.usedBy.length > 0
          ? `Restarted ${stored.usedBy.join(', ')}.`
          : `Refer to it as \${secret:${name}}.`;
      return note(`Stored the secret ${name}. ${effect}`);
    },
  );

  adminCommand(secret, 'list', 'list the names of the stored secrets').action(
    async (options: AdminOptions) => {
      await printList(
        await (await AdminApi.connect(options)).get<SecretSummary[]>('/secrets'),
        options.json,
        {
          NAME: ({ name }) => name,
          'USED BY': ({ usedBy }) => usedBy.join(', '),
          UPDATED: ({ updatedAt }) => shortTime(updatedAt),
        },
        'There are no secrets. Store one with: gatehouse secret set NAME',
      );
    },
  );

  adminCommand(secret, 'remove <name>', 'delete a secret, and stop the servers that hold it').action(
    async (name: string, options: AdminOptions) => {
      await (await AdminApi.connect(options)).send('DELETE', path`/secrets/${name}`);
      return options.json ? printJson({ name }) : note(`Removed the secret ${name}.`);
    },
  );

  adminCommand(secret, 'rotate-key', 'replace the master key, and encrypt every secret anew').action(
    async (options: AdminOptions) => {
      await (await AdminApi.connect(options)).send('POST', '/master-key/rotate');
      return options.json
        ? printJson({ rotated: true })
        : note('Rotated the master key. Back up the new master.key from the data folder.');
    },
  );
}
