import { lookup } from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import { Agent, buildConnector, type Dispatcher, EnvHttpProxyAgent } from 'undici';
import { OperatorError } from '../model/errors.js';
import { webUrl } from '../model/urls.js';
import { classifyAddress } from './addresses.js';

const CONNECT_DEADLINE_MS = 10_000;

/** Who named the address. An admin may mean a private one; a stranger's must be public. */
export type Reach = 'configured' | 'public';

export interface TlsSettings {
  readonly ca?: string | string[];
  readonly cert?: string;
  readonly key?: string;
  readonly rejectUnauthorized?: boolean;
}

export const ADDRESS_REFUSED = 'ADDRESS_REFUSED';

class AddressRefusedError extends Error {
  override readonly name: string = 'AddressRefusedError';
  readonly code: string = ADDRESS_REFUSED;
}

/** Link-local addresses, where clouds hand out their credentials, are out of every reach. */
export function mayDial(address: string, reach: Reach): boolean {
  const kind = classifyAddress(address);
  return reach === 'public' ? kind === 'public' : kind !== 'link-local';
}

/** The socket gets the very addresses that were checked, so a second DNS answer cannot differ from the first. */
function checkedLookup(reach: Reach): LookupFunction {
  return (hostname, options, done) =>
    lookup(hostname, { ...options, all: true }, (error, found) => {
      const [first] = found ?? [];
      if (error || !first) done(error, []);
      else if (!found.every(({ address }) => mayDial(address, reach))) done(new AddressRefusedError(), []);
      else if (options.all) done(null, found);
      else done(null, first.address, first.family);
    });
}

function checkedConnector(reach: Reach, tls: TlsSettings): buildConnector.connector {
  const connect = buildConnector({ ...tls, lookup: checkedLookup(reach), timeout: CONNECT_DEADLINE_MS });
  return (options, done) => {
    // A literal address is never looked up.
    const host = options.hostname.replace(/^\[|\]$/g, '');
    if (isIP(host) !== 0 && !mayDial(host, reach)) done(new AddressRefusedError(), null);
    else connect(options, done);
  };
}

/**
 * Checks the address of every connection that it makes. Only the `configured` reach honours the proxy
 * variables: a proxy resolves names itself, so nothing could hold it to public addresses.
 */
export function guardedDispatcher(reach: Reach, env: NodeJS.ProcessEnv, tls: TlsSettings = {}): Dispatcher {
  const connect = checkedConnector(reach, tls);
  if (reach === 'public') return new Agent({ connect });
  const httpProxy = env.http_proxy ?? env.HTTP_PROXY ?? '';
  const httpsProxy = env.https_proxy ?? env.HTTPS_PROXY ?? '';
  // The library's own error would repeat the URL, password included.
  if ([httpProxy, httpsProxy].some((proxy) => proxy !== '' && !webUrl.safeParse(proxy).success))
    throw new OperatorError(
      'A proxy setting is not an http or https URL. Check HTTP_PROXY, HTTPS_PROXY and .npmrc.',
    );
  const direct = env.no_proxy ?? env.NO_PROXY;
  return new EnvHttpProxyAgent({
    connect,
    requestTls: tls,
    proxyTls: { ca: tls.ca },
    httpProxy,
    httpsProxy,
    noProxy: direct === '*' ? direct : [direct, 'localhost', '127.0.0.1', '[::1]'].join(),
  });
}
