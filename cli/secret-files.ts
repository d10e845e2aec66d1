import { InputError, messageOf } from '../core/model/errors.js';

const NAMES = [
  'DATABASE_URL',
  'GATEHOUSE_ADMIN_TOKEN',
  'GATEHOUSE_MASTER_KEY',
  'GATEHOUSE_METRICS_TOKEN',
  'GATEHOUSE_PREVIOUS_MASTER_KEY',
  'GATEHOUSE_SIGNING_KEY',
  'GATEHOUSE_TOKEN',
];

/** Sets each NAME from the file that NAME_FILE names, which is how Docker and systemd hand secrets over. */
export async function readSecretFiles(env: NodeJS.ProcessEnv): Promise<void> {
  for (const name of NAMES) {
    const variable = `${name}_FILE`;
    const path = env[variable];
    if (!path) continue;
    if (env[name]) throw new InputError(`Both ${name} and ${variable} are set; keep one.`);
    const { readTextFile } = await import('../core/text/read-text-file.js');
    const text = await readTextFile(path).catch((error: unknown) => {
      throw new InputError(`${variable}: ${messageOf(error)}`);
    });
    // An empty value would mean "unset", and so another database or a new key.
    if (text.trim() === '') throw new InputError(`${variable}: ${path} is empty.`);
    env[name] = text.trim();
    delete env[variable];
  }
}
