import type { Package } from '../../../core/model/server-json.js';
import { bareUrl } from '../../../core/server-json/bare-url.js';
import { quoted } from '../../../core/text/printable.js';
import { domainOf, hostOf, isWithin, packageName } from '../declared.js';
import { factsOf } from '../evidence.js';
import { allOf, failOn, given, type Outcome, pass, type Rule } from '../rule.js';
import { givenProject } from './project.js';

/** ToolHive and Docker build these images from other people's repositories. */
const REPACKAGED = /^(ghcr\.io\/stacklok\/dockyard|(docker\.io\/)?mcp)\//;

/** Only GitHub's own hosts prove that an account there is the same account. */
function isPublishedBy(pkg: Package, owner: string): boolean {
  const name = packageName(pkg).toLowerCase();
  if (pkg.registryType === 'mcpb') return name.startsWith(`https://github.com/${owner.toLowerCase()}/`);
  return (
    pkg.registryType === 'oci' &&
    (name.startsWith(`ghcr.io/${owner.toLowerCase()}/`) || REPACKAGED.test(name))
  );
}

/** Whole names, so that none is found within a longer one or within a path. */
function namesIn(text: string): Set<string> {
  const tokens = text.replaceAll(/https?:\/\/([^/\s]*)\/?/g, ' $1 ').split(/[^\w@./-]+/);
  return new Set(tokens.map(plainName));
}

function plainName(token: string): string {
  return token.replace(/^docker\.io\//, '').replace(/(?<=.)@.*|\.$/, '');
}

/** Some hosts serve many publishers, so the path counts too, but for its ending. */
function addressOf(url: string): string {
  return URL.canParse(url)
    ? hostOf(url) + new URL(url).pathname.replace(/(\/(mcp|sse))?\/?$/, '')
    : bareUrl(url);
}

/** Anybody can name a well-regarded repository, in a server.json and in a package alike. Only the repository can answer. */
export const sourceAcknowledges: Rule = {
  id: 'source-acknowledges',
  title: 'The repository acknowledges its packages and remotes',
  severity: 'required',
  fix: 'Name each package and remote in the README.',
  check: givenProject(({ owner }, { entry: { server }, evidence: { repository } }) => {
    const text =
      factsOf(repository.readme)
        ?.text?.toLowerCase()
        .replaceAll(/:\d+\//g, '/') ?? '';
    const named = namesIn(text);
    const inReadme = (name: string, isNamed: boolean): Outcome | undefined =>
      given(repository.readme, () =>
        failOn([
          !isNamed &&
            `The README does not name ${quoted(name)}, so it may have nothing to do with this repository.`,
        ]),
      );
    const domain = domainOf(factsOf(repository.owner)?.verifiedSite ?? '');
    return allOf([
      ...server.packages.map((pkg) => {
        const name = packageName(pkg);
        return isPublishedBy(pkg, owner) ? pass() : inReadme(name, named.has(plainName(name.toLowerCase())));
      }),
      ...server.remotes.map(({ url }) => {
        const [host, address] = [hostOf(url), addressOf(url)];
        return isWithin(host, domain)
          ? pass()
          : inReadme(address, named.has(host) && text.includes(address.toLowerCase()));
      }),
    ]);
  }),
};
