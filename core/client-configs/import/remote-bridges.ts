import type { RemoteEntry } from './client-entry.js';
import type { Launch } from './launch.js';

const BRIDGE = /^(mcp-remote|supergateway|mcp-proxy)(@|==|$)/;
const ADDRESS = /^(https?:\/\/|\$\{)/i;

/** The remote server behind a program that only bridges stdio to it. The gateway needs no bridge. */
export function bridgedRemote({ reference, args, env }: Launch): RemoteEntry | undefined {
  if (!BRIDGE.test(reference) || args.includes('--stdio')) return undefined;
  const words = args.flatMap((arg) => /^(--[\w-]+)=(.*)$/s.exec(arg)?.slice(1) ?? [arg]);
  const url = words.find(
    (word, at) => ADDRESS.test(word) && !/^(--resource|--header|--oauth2Bearer)$/.test(words[at - 1] ?? ''),
  );
  if (url === undefined) return undefined;

  // These programs fill in variables from their own environment, which is how their users keep tokens out of arguments.
  const own = (text: string): string =>
    text.replaceAll(/\$\{(\w+)\}/g, (written, name: string) =>
      Object.hasOwn(env, name) ? (env[name] ?? '') : written,
    );
  const headers = words.flatMap((word, at): [string, string][] => {
    const [value = '', next = ''] = words.slice(at + 1, at + 3).map(own);
    if (word === '--oauth2Bearer') return [['Authorization', `Bearer ${value}`]];
    if (word === '--headers' || word === '-H') return [[value, next]];
    const [, name, text = ''] = /^([^:]+):(.*)$/s.exec(value) ?? [];
    return word === '--header' && name !== undefined ? [[name.trim(), text.trim()]] : [];
  });
  const token = env.API_ACCESS_TOKEN;
  return {
    url: own(url),
    headers: { ...(token && { Authorization: `Bearer ${token}` }), ...Object.fromEntries(headers) },
  };
}
