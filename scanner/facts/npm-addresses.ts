import { InputError, OperatorError } from '../../core/model/errors.js';
import type { NpmConfig } from '../../core/net/npm-config.js';

export interface NpmEndpoints {
  readonly npm?: string;
  readonly npmDownloads?: string;
}

export interface NpmAddresses {
  readonly metadata: string;
  /** Null where nobody counts this registry's downloads. */
  readonly downloads: string | null;
}

const PUBLIC_REGISTRY_HOST = 'registry.npmjs.org';
const PUBLIC_DOWNLOADS = 'https://api.npmjs.org';
const PACKAGE_NAME = /^(?:@([\w~-][\w.~-]*)\/)?[\w~-][\w.~-]*$/;
const MAX_NAME_LENGTH = 214;

function below(base: string, path: string): string {
  if (!URL.canParse(base) || !/^https?:/i.test(base))
    throw new OperatorError(
      `An npm address is not an http or https URL. Check scanner.endpoints and npm's "registry" setting.`,
    );
  return `${base.replace(/\/$/, '')}/${path}`;
}

/** Where to ask about a package. The name of one from a private registry is never sent to a public service. */
export function npmAddresses(name: string, endpoints: NpmEndpoints, config: NpmConfig): NpmAddresses {
  const parts = name.length <= MAX_NAME_LENGTH ? PACKAGE_NAME.exec(name) : null;
  if (parts === null)
    throw new InputError(`${JSON.stringify(name.slice(0, MAX_NAME_LENGTH))} is not an npm package name.`);

  const scopeRegistry = parts[1] === undefined ? undefined : config[`@${parts[1]}:registry`];
  const metadata = below(endpoints.npm ?? scopeRegistry ?? config.registry, name.replace('/', '%2F'));
  const isPublic = endpoints.npm === undefined && new URL(metadata).host === PUBLIC_REGISTRY_HOST;
  const counter = endpoints.npmDownloads ?? (isPublic ? PUBLIC_DOWNLOADS : null);
  return {
    metadata,
    downloads: counter === null ? null : below(counter, `downloads/point/last-week/${name}`),
  };
}
