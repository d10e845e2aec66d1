import type { Package } from '../../../core/model/server-json.js';
import { quoted } from '../../../core/text/printable.js';
import { domainOf, hostOf, isWithin, packageName } from '../declared.js';
import { factsOf, unchecked } from '../evidence.js';
import { allOf, given, type Outcome, pass, type Rule } from '../rule.js';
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

/** The whole name, and not a part of a longer name or of a path. */
function mentions(text: string, name: string): boolean {
  const tokens = text
    .toLowerCase()
    .replaceAll(/https?:\/\/([^/\s]*)\/?/g, ' $1 ')
    .split(/[^\w@./-]+/);
  const bare = (token: string): string => token.replace(/^docker\.io\//, '').replace(/(?<=.)@.*|\.$/, '');
  return tokens.some((token) => bare(token) === bare(name.toLowerCase()));
}

/** Anybody can name a well-regarded repository, in a server.json and in a package alike. Only the repository can answer. */
export const sourceAcknowledges: Rule = {
  id: 'source-acknowledges',
  title: 'The repository acknowledges its packages and remotes',
  severity: 'required',
  fix: 'Name each package and remote in the README.',
  check: givenProject(({ owner }, { entry: { server }, evidence: { repository } }) => {
    const inReadme = (name: string): Outcome | undefined =>
      given(repository.readme, ({ text }) =>
        mentions(text ?? '', name)
          ? pass()
          : unchecked(
              `The README does not name ${quoted(name)}, so it may have nothing to do with this repository.`,
            ),
      );
    const domain = domainOf(factsOf(repository.owner)?.verifiedSite ?? '');
    return allOf([
      ...server.packages.map((pkg) => (isPublishedBy(pkg, owner) ? pass() : inReadme(packageName(pkg)))),
      ...server.remotes.map(({ url }) => (isWithin(hostOf(url), domain) ? pass() : inReadme(hostOf(url)))),
    ]);
  }),
};
