import parseSemver from 'semver/functions/parse.js';
import type { Package } from '../../../core/model/server-json.js';
import { isLoopbackHost } from '../../../core/model/urls.js';
import { bareUrl } from '../../../core/server-json/bare-url.js';
import { imageOf } from '../../../core/server-json/image.js';
import { extensionKeyOf } from '../../../core/server-json/toolhive.js';
import { quoted } from '../../../core/text/printable.js';
import { fieldsOf, textOf } from '../../facts/fields.js';
import { blockOf, hostOf, packageName } from '../declared.js';
import { isOnNpmOrPypi, type PackageEvidence, releaseOf, whyNoRelease } from '../evidence.js';
import { allOf, fail, failOn, type Outcome, pass, type Rule } from '../rule.js';
import { networkScoped, noFilesystemPaths, noPrivileges } from './confinement.js';
import { noEmbeddedSecrets, secretsMarked } from './secrets.js';

/** A tag such as `1`, `1.2` or `main` moves from build to build. */
const FIXED_TAG = /\d\.\d+\.\d|(^|[-_.])[a-f\d]{7,}($|[-_.])|\d{4}-\d\d-\d\d/;
const FIXED_VERSION = /^v?\d[\w.!+-]*$/;

function isPinned(pkg: Package): boolean {
  const { registryType, version = '' } = pkg;
  if (registryType === 'mcpb') return pkg.fileSha256 !== undefined;
  if (registryType === 'npm') return parseSemver(version) !== null;
  if (registryType !== 'oci') return FIXED_VERSION.test(version) && !/\.x\b/i.test(version);
  const { tag = '', digest } = imageOf(pkg);
  return digest !== undefined || (FIXED_TAG.test(tag) && !tag.includes('latest'));
}

function pinProblem(pkg: Package): string {
  const name = quoted(packageName(pkg));
  if (pkg.registryType === 'mcpb') return `The bundle from ${name} has no "fileSha256".`;
  const version = pkg.registryType === 'oci' ? imageOf(pkg).tag : pkg.version;
  return version
    ? `${name} is at ${quoted(version)}, which is not one fixed version.`
    : `${name} names no version.`;
}

const pinnedVersion: Rule = {
  id: 'pinned-version',
  title: 'Its packages are pinned',
  severity: 'required',
  fix: 'Name one exact version, image tag or digest.',
  check: ({ entry: { server, isBare } }) =>
    isBare || server.packages.length === 0
      ? undefined
      : failOn(server.packages.filter((pkg) => !isPinned(pkg)).map(pinProblem)),
};

const remoteTls: Rule = {
  id: 'remote-tls',
  title: 'Its remotes use TLS',
  severity: 'required',
  fix: 'Serve it over https.',
  check: ({ entry: { server } }) => {
    if (server.remotes.length === 0) return undefined;
    const plain = server.remotes.filter(({ url }) => /^\s*http:/i.test(url) && !isLoopbackHost(hostOf(url)));
    return failOn(plain.map(({ url }) => `${quoted(bareUrl(url))} is plain http.`));
  },
};

const extensionKey: Rule = {
  id: 'extension-key',
  title: 'The extension is keyed by its package or URL',
  severity: 'required',
  fix: 'Make the key under "_meta" equal the first identifier or URL, tag included.',
  check: ({ entry: { server, extension } }) => {
    const expected = extensionKeyOf(server);
    if (!extension || expected === undefined) return undefined;
    if (extension.key === expected) return pass();
    const [written, proper] = [quoted(bareUrl(extension.key)), quoted(bareUrl(expected))];
    return fail(
      `The extension's key is ${written}, not exactly ${proper}, so its permissions would not apply.`,
    );
  },
};

function attestation(found: PackageEvidence): Outcome {
  const name = quoted(packageName(found.package));
  if (releaseOf(found)?.hasProvenance) return pass(`The registry holds an attestation for ${name}.`);
  const isInRegistry = isOnNpmOrPypi(found.package.registryType);
  return (
    (isInRegistry ? whyNoRelease(found) : undefined) ?? fail(`Nothing attests to where ${name} was built.`)
  );
}

const provenance: Rule = {
  id: 'provenance',
  title: 'Its build has provenance',
  severity: 'expected',
  fix: 'Publish with Sigstore or GitHub attestations. For an image, declare them in "provenance".',
  check: ({ entry, evidence }) => {
    const declared = fieldsOf(blockOf(entry).provenance);
    const signer = textOf([declared.repository_uri, declared.signer_identity]);
    if (signer === null || evidence.packages.length === 0) return allOf(evidence.packages.map(attestation));
    return pass(`It declares the signer ${quoted(bareUrl(signer))}. The signature itself was not verified.`);
  },
};

export const SECURITY_RULES: readonly Rule[] = [
  pinnedVersion,
  secretsMarked,
  noEmbeddedSecrets,
  noFilesystemPaths,
  noPrivileges,
  networkScoped,
  remoteTls,
  extensionKey,
  provenance,
];
