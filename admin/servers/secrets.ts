import type { SecretSummary } from '../../core/model/api.js';
import { request } from '../api/request.js';

/** Names secrets after their server and setting, and never takes the name of one that is stored for something else. */
export async function secretNamer(server: string): Promise<(setting: string) => string> {
  const stored = await request<SecretSummary[]>('GET', 'secrets');
  const taken = new Set(stored.filter(({ usedBy }) => usedBy.join() !== server).map(({ name }) => name));
  return (setting) => {
    const plain = `${server}-${setting.toLowerCase().replaceAll(/[^a-z0-9]+/g, '-')}`.slice(0, 90);
    let name = plain;
    for (let count = 2; taken.has(name); count++) name = `${plain}-${count}`;
    taken.add(name);
    return name;
  };
}

/** This comes after the entry was accepted, so that a refused one leaves no secret behind. A server waits for its secrets. */
export async function storeSecrets(secrets: Readonly<Record<string, string>>): Promise<void> {
  for (const [name, value] of Object.entries(secrets)) await request('PUT', `secrets/${name}`, { value });
}
