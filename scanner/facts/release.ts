import { quoted } from '../../core/text/printable.js';
import { LookupError } from './lookup-error.js';

/** What a registry says about one version. `undefined` means that it does not say; null, that there is none. */
export interface Release {
  /** The version that was read. */
  readonly version: string;
  /** Of the latest version, or of this one if it is newer. ISO 8601. */
  readonly releasedAt?: string;
  readonly deprecation?: string | null;
  readonly hasInstallScripts?: boolean;
  readonly installScripts?: Readonly<Record<string, string>>;
  readonly repository?: string | null;
  readonly license?: string | null;
  readonly runnable?: boolean;
  readonly publisher?: string | null;
  readonly hasDescription?: boolean;
  readonly hasReadme?: boolean;
  /** Whether the registry holds a signed statement of where it was built. */
  readonly hasProvenance?: boolean;
  /** The names of the packages that it needs directly. */
  readonly dependencies?: readonly string[];
  readonly keywords?: readonly string[];
}

export function noSuchVersion(wanted: string, latest: Release): LookupError {
  return new LookupError(
    'missing',
    `it has no version ${quoted(wanted)}; the latest is ${quoted(latest.version)}`,
  );
}
