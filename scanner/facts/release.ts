/** What a registry says about one version. `undefined` means that it does not say; null, that there is none. */
export interface Release {
  /** The version that was read. */
  readonly version: string;
  /** Of the latest version, or of this one if it is newer. ISO 8601. */
  readonly releasedAt: string | undefined;
  readonly deprecation: string | null | undefined;
  readonly hasInstallScripts: boolean;
  readonly installScripts: Readonly<Record<string, string>> | undefined;
  readonly repository: string | null;
  readonly license: string | null;
  readonly runnable: boolean;
  readonly publisher: string | null;
  readonly hasDescription: boolean;
  readonly hasReadme: boolean;
  readonly keywords: readonly string[];
}
