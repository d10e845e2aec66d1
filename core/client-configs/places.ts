import { posix, win32 } from 'node:path';
import type { Client } from './clients.js';

export interface Computer {
  readonly platform: NodeJS.Platform;
  readonly home: string;
  readonly env: NodeJS.ProcessEnv;
}

/** Where a client keeps its settings for all projects on this computer, the usual file first. */
export function userFilesOf({ userFiles }: Client, { platform, home, env }: Computer): string[] {
  const join = (...parts: string[]): string => (platform === 'win32' ? win32 : posix).join(...parts);
  const roaming = platform === 'win32' ? env.APPDATA || join(home, 'AppData/Roaming') : undefined;
  const config = env.XDG_CONFIG_HOME || join(home, '.config');
  const folders: [prefix: string, folder: string][] = [
    ['APP/', roaming ?? (platform === 'darwin' ? join(home, 'Library/Application Support') : config)],
    ['CONFIG/', roaming ?? config],
    ['~/.config/', config],
    ['~/.codex/', env.CODEX_HOME || join(home, '.codex')],
    ['~/', home],
  ];
  return userFiles.map((file) => {
    const [prefix = '', folder = ''] = folders.find(([start]) => file.startsWith(start)) ?? [];
    return join(folder, file.slice(prefix.length));
  });
}

const SYSTEMS: Readonly<Record<string, Computer>> = {
  macOS: { platform: 'darwin', home: '~', env: {} },
  Windows: { platform: 'win32', home: '%USERPROFILE%', env: { APPDATA: '%APPDATA%' } },
  Linux: { platform: 'linux', home: '~', env: {} },
};

/** The usual file on each system, for someone whose computer we cannot see. */
export function usualFilesOf(client: Client): { system: string; path: string }[] {
  return Object.entries(SYSTEMS).map(([system, computer]) => ({
    system,
    path: userFilesOf(client, computer)[0] ?? '',
  }));
}
