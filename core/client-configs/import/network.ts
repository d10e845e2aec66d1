import type { NetworkNeed } from '../../model/client-configs.js';
import { canonicalHost, egressGrantSchema } from '../../model/egress.js';
import type { Texts } from './client-entry.js';
import { knownServer } from './known-servers.js';

const ADDRESS = /\b([a-z][a-z\d+]{1,20}):\/\/(?:[^\s/]{0,500}@)?([\w.-]+)(?::(\d{1,5}))?(?![\w.:@$-])/gi;
const USUAL_PORTS: Readonly<Record<string, string>> = {
  http: '80',
  https: '443',
  postgres: '5432',
  postgresql: '5432',
  mysql: '3306',
  redis: '6379',
  mongodb: '27017',
};

/** The hosts that a server is known to use, and those that its arguments and variables name. */
export function networkNeed(
  reference: string,
  args: readonly string[],
  env: Texts,
  hasSecrets: boolean,
): NetworkNeed {
  const known = knownServer(reference);
  const inUrls = [...args, ...Object.values(env)].flatMap((text) =>
    [...text.matchAll(ADDRESS)]
      .filter(([, scheme = '']) => !/^(file|sqlite)/i.test(scheme))
      .map(([, scheme = '', host = '', port = USUAL_PORTS[scheme.toLowerCase()]]) => grant(host, port)),
  );
  const inVariables = Object.entries(env)
    .filter(([name, value]) => /HOST(NAME)?$/i.test(name) && /^[\w.-]+$/.test(value) && value !== '0.0.0.0')
    .map(([name, value]) => grant(value, env[name.replace(/HOST(NAME)?$/i, 'PORT')]));
  const hosts = [...new Set([...(known?.hosts ?? []), ...inUrls, ...inVariables])].filter(
    (host) => egressGrantSchema.safeParse(host).success,
  );
  if (hosts.length > 0 || known?.hosts) return { need: 'hosts', hosts };
  if (known) return { need: 'none', hosts };
  // A key is for a service somewhere.
  return { need: hasSecrets ? 'hosts' : 'unknown', hosts };
}

/** A container's name for the computer that it runs on is, to a sandbox, `localhost`. */
function grant(written: string, port: string | undefined): string {
  const host = written === 'host.docker.internal' ? 'localhost' : (canonicalHost(written) ?? '');
  return port === undefined || port === '443' ? host : `${host}:${port}`;
}
