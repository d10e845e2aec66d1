import { quoted } from '../../../core/text/printable.js';
import { githubPathOf } from '../../facts/github.js';
import { blockOf, domainOf, hostOf, isWithin, namingWords, permissionsOf } from '../declared.js';
import type { Entry } from '../entry.js';
import { unchecked } from '../evidence.js';
import { fail, given, pass, type Rule } from '../rule.js';
import { givenProject } from './project.js';

/** The ToolHive team and the authors of the specification. */
const STEWARDS = ['stacklok', 'stackloklabs', 'modelcontextprotocol'];

/** Whether the server is named after this site, or talks to it. */
function integrates(entry: Entry, site: string): boolean {
  const { server } = entry;
  const domain = domainOf(site);
  const hosts = [...server.remotes.map(({ url }) => hostOf(url)), ...permissionsOf(entry).hosts];
  return (
    hosts.some((host) => isWithin(host, domain)) ||
    namingWords(server).includes(domain.split('.').at(-2) ?? '')
  );
}

const ownsPlatform = givenProject(({ owner, isOwnedByOrganization }, { entry, evidence }) => {
  if (!isOwnedByOrganization)
    return fail(`It claims the Official tier, but ${quoted(owner)} is a personal account.`);
  return given(evidence.repository.owner, ({ verifiedSite }) =>
    verifiedSite && integrates(entry, verifiedSite)
      ? pass(`${quoted(owner)} has verified ${quoted(verifiedSite)}.`)
      : unchecked(
          `No verified domain shows that ${quoted(owner)} owns the service. A person must confirm it.`,
        ),
  );
});

export const toolhiveTier: Rule = {
  id: 'toolhive-tier',
  title: 'The tier matches the maintainer',
  severity: 'required',
  fix: 'Use "Community", unless ToolHive, the authors of MCP or the owner of the service maintain it.',
  check: (subject) => {
    const { tier } = blockOf(subject.entry);
    if (tier !== 'Official') return tier === 'Community' ? pass('Community.') : undefined;
    const owner = githubPathOf(subject.entry.server.repository?.url ?? '')?.split('/')[0] ?? '';
    return STEWARDS.includes(owner.toLowerCase())
      ? pass(`It names a repository of ${quoted(owner)}.`)
      : ownsPlatform(subject);
  },
};
