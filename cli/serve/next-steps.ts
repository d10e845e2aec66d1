import { CLIENTS } from '../../core/client-configs/clients.js';
import { locateDataFolder } from '../../core/config/data-folder.js';

/** The commands to type after a first start, with what it takes for them to work in another terminal. */
export function nextSteps(dataFolder: string, env: NodeJS.ProcessEnv): string {
  const lines = [
    'Bring in the servers that your clients already have, then point a client here:\n',
    '  gatehouse import',
    '  gatehouse connect CLIENT --write\n',
    `  CLIENT is one of ${CLIENTS.map(({ id }) => id).join(', ')}.`,
  ];
  if (env.npm_lifecycle_event === 'start')
    lines.push('  In this checkout, type "node dist/cli/main.js" for "gatehouse".');
  if (dataFolder !== locateDataFolder(undefined, env).root)
    lines.push(`  Commands find this gateway with --data, or GATEHOUSE_DATA, set to ${dataFolder}`);
  return lines.join('\n');
}
