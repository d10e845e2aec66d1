import { bareUrl } from '../../../core/server-json/bare-url.js';
import { imageOf } from '../../../core/server-json/image.js';
import { TOOLHIVE_NAMESPACE } from '../../../core/server-json/toolhive.js';
import { counted } from '../../../core/text/figures.js';
import { quoted } from '../../../core/text/printable.js';
import { blockOf, settingsOf, shortName, textsOf } from '../declared.js';
import { factsOf, unchecked } from '../evidence.js';
import { extensionSchema } from '../extension-schema.js';
import { allOf, fail, failOn, names, pass, type Rule } from '../rule.js';
import { toolhiveTier } from './toolhive-tier.js';

const FOLDER = /\/registries\/([^/]+)\/servers\/([^/]+)\/server\.json$/;
/** Entries still use the repository's earlier name. */
const HOSTED_ICON =
  /^https:\/\/raw\.githubusercontent\.com\/stacklok\/toolhive-(?:catalog|registry)\/main\/registries\/(?:toolhive|official)\/servers\/([^/]+)\/icon\.svg$/;
const NO_PLACE = unchecked('The entry was not read from a folder of its own.');
const AUTO_FIELDS = ['metadata', 'tool_definitions'];

const location: Rule = {
  id: 'toolhive-location',
  title: 'Its folder and namespace are right',
  severity: 'required',
  fix: `Put it in "registries/toolhive/servers/NAME/server.json", named "${TOOLHIVE_NAMESPACE}/NAME".`,
  check: ({ entry: { server, extension, place }, listed }) => {
    const [, registry, folder] = FOLDER.exec(place?.path ?? '') ?? [];
    const isInPlace =
      folder === shortName(server) && (registry === 'toolhive' || (listed && registry === 'official'));
    return allOf([
      failOn([
        !server.name.startsWith(`${TOOLHIVE_NAMESPACE}/`) &&
          `The name ${quoted(server.name)} is outside the namespace.`,
        extension &&
          extension.publisher !== TOOLHIVE_NAMESPACE &&
          `The publisher key is ${quoted(extension.publisher)}.`,
      ]),
      place
        ? failOn([
            !isInPlace &&
              `The file is not in ${quoted(`registries/toolhive/servers/${shortName(server)}/`)}.`,
          ])
        : NO_PLACE,
    ]);
  },
};

const serverType: Rule = {
  id: 'toolhive-server-type',
  title: 'It is a container or a remote',
  severity: 'required',
  fix: 'List one container image or one remote.',
  check: ({ entry: { server } }) => {
    const { packages, remotes } = server;
    if (packages.length > 0 && remotes.length > 0) return fail('It has both a package and a remote.');
    if (remotes.length > 0) return pass('Remote.');
    const others = packages.map(({ registryType }) => registryType).filter((type) => type !== 'oci');
    return failOn(
      [
        packages.length === 0 && 'It is neither.',
        others.length > 0 && `It has a package of type ${names(others)}, not "oci".`,
      ],
      'Container.',
    );
  },
};

const requiredFields: Rule = {
  id: 'toolhive-required-fields',
  title: 'The required top-level fields are present',
  severity: 'required',
  fix: 'Add the field.',
  check: ({ entry: { server } }) => {
    const { $schema, description, title, version, repository, icons } = server;
    const fields = Object.entries({ $schema, description, title, version, repository, icons: icons[0] });
    return failOn(fields.map(([name, value]) => !value && `"${name}" is missing.`));
  },
};

const config: Rule = {
  id: 'toolhive-config',
  title: 'Its image or URL is written in full',
  severity: 'required',
  fix: 'Put the tag in the identifier of an image, and give a remote an https URL.',
  check: ({ entry: { server } }) => {
    const images = server.packages.filter(({ registryType }) => registryType === 'oci');
    if (images.length + server.remotes.length === 0) return undefined;
    return failOn([
      ...images.map((pkg) => {
        const { tag, digest } = imageOf({ ...pkg, version: undefined });
        return !tag && !digest && `The identifier ${quoted(pkg.identifier)} has no tag.`;
      }),
      ...server.remotes.map(
        ({ url }) => !url.startsWith('https://') && `${quoted(bareUrl(url))} is not an https URL.`,
      ),
    ]);
  },
};

const extensionFields: Rule = {
  id: 'toolhive-extension-fields',
  title: 'The extension has a valid tier, status, tools and overview',
  severity: 'required',
  fix: `Complete the block under "_meta", "${TOOLHIVE_NAMESPACE}" and the identifier or URL.`,
  check: ({ entry: { extension } }) => {
    if (!extension) return fail('It has no ToolHive extension.');
    const issues = extensionSchema.safeParse(extension.fields, { reportInput: true }).error?.issues ?? [];
    return failOn(
      issues.map(
        ({ path, message, input }) =>
          `${quoted(path.join('.'))}${input === undefined ? ' is missing' : `: ${message}`}.`,
      ),
    );
  },
};

const icons: Rule = {
  id: 'toolhive-icons',
  title: 'Its icon is an SVG in the registry',
  severity: 'required',
  fix: 'Put "icon.svg" beside the file, and point "icons" at it with the type "image/svg+xml".',
  check: ({ entry: { server, place } }) =>
    allOf([
      failOn([
        server.icons.length === 0 && 'It has no icon.',
        ...server.icons.flatMap(({ src, mimeType }) => [
          HOSTED_ICON.exec(src)?.[1] !== shortName(server) &&
            `${quoted(bareUrl(src))} is not this entry's icon in the registry.`,
          mimeType !== 'image/svg+xml' && 'An icon is not of the type "image/svg+xml".',
        ]),
      ]),
      place
        ? failOn([!place.neighbours.includes('icon.svg') && 'There is no "icon.svg" beside the file.'])
        : NO_PLACE,
    ]),
};

/** A full stop ends a sentence unless a word in lower case follows, or it closes "e.g." or the like. */
function countSentences(text: string): number {
  const prose = text.replaceAll(/^#.*/gm, '').replaceAll(/\b(e\.g|i\.e|vs|Inc)\./g, '$1');
  return prose.split(/(?<=[.!?]["')]?)\s+(?![a-z\s])|\n{2,}/).filter((part) => /\w/.test(part)).length;
}

const overview: Rule = {
  id: 'toolhive-overview',
  title: 'The overview is a heading and three to five sentences',
  severity: 'required',
  fix: 'Write "## Title", a blank line, and three to five sentences.',
  check: ({ entry }) => {
    const text = blockOf(entry).overview;
    if (typeof text !== 'string') return fail('It has no overview.');
    const sentences = countSentences(text);
    return failOn([
      !/^## \S.*\n\n/.test(text) &&
        'The overview does not start with a second-level heading and a blank line.',
      (sentences < 3 || sentences > 5) && `The overview has ${counted(sentences, 'sentence')}.`,
    ]);
  },
};

const noAutoFields: Rule = {
  id: 'toolhive-no-auto-fields',
  title: 'It leaves out what the registry fills in',
  severity: 'required',
  fix: 'Remove the field. For an entry that is listed already, review it as listed.',
  check: ({ entry, listed }) =>
    listed
      ? undefined
      : failOn(AUTO_FIELDS.map((name) => name in blockOf(entry) && `A new entry may not have "${name}".`)),
};

const remote: Rule = {
  id: 'toolhive-remote',
  title: 'A remote is tagged as one, and declares its OAuth',
  severity: 'required',
  fix: 'Add the tag "remote", and "oauth_config" if users sign in.',
  check: ({ entry, evidence }) => {
    if (entry.server.remotes.length === 0) return undefined;
    const { tags, overview: text, oauth_config: oauth } = blockOf(entry);
    const tagged = failOn([!textsOf(tags).includes('remote') && 'Its tags do not include "remote".']);
    if (oauth !== undefined || settingsOf(entry).some(({ isSecret }) => isSecret)) return tagged;
    const saysOauth = [...textsOf(tags), ...textsOf(text), entry.server.description].some((said) =>
      /(?<!no |without )\boauth/i.test(said),
    );
    const wantsLogin = evidence.remotes.some(
      ({ answer }) => factsOf(answer)?.outcome === 'needs-credentials',
    );
    return allOf([
      tagged,
      failOn([(saysOauth || wantsLogin) && 'It needs a login, and has no "oauth_config".']),
      ...evidence.remotes.map(({ answer }) => ('status' in answer ? answer : undefined)),
    ]);
  },
};

const container: Rule = {
  id: 'toolhive-container',
  title: 'A container that serves HTTP gives its URL',
  severity: 'required',
  fix: 'Set "transport.url", such as "http://localhost:8080".',
  check: ({ entry: { server } }) => {
    const serving = server.packages.filter(({ transport }) => transport.type === 'streamable-http');
    if (serving.length === 0) return undefined;
    return failOn([
      serving.some(({ transport }) => !transport.url) && 'Its transport is "streamable-http", with no URL.',
    ]);
  },
};

/** In the order of the registry's own list. Its fifth check is `extension-key`, which every profile has. */
export const TOOLHIVE_RULES: readonly Rule[] = [
  location,
  serverType,
  requiredFields,
  config,
  extensionFields,
  toolhiveTier,
  icons,
  overview,
  noAutoFields,
  remote,
  container,
];
