import type { Package } from '../../../core/model/server-json.js';
import { isLoopbackHost } from '../../../core/model/urls.js';
import { quoted } from '../../../core/text/printable.js';
import { advertisedTools, blockOf, permissionsOf, textsOf, wordsOf } from '../declared.js';
import type { Entry } from '../entry.js';
import { failOn, names, type Rule } from '../rule.js';

/** The kinds of server whose job is to reach any site. */
const ROAMER = /^(fetch(es|er|ing)?|scrap(e|es|er|ing)|crawl(s|er|ing)?|brows(er|ers|ing))$/;
const HOST = /^\.?([a-z\d-]+\.)*[a-z\d-]+$/i;
const FIXED_MOUNT =
  /(?:^| )(?:(?:-v|--volume)[ =]|--mount[ =](?:\S*,)?(?:src|source)=)((?:[/~.]|[A-Za-z]:\\|\$)[^\s:,]*)/g;
const PRIVILEGE =
  /(?:^| )(--privileged(?!=false| false)|--cap-add[ =]\S+|--device[ =]\S+|--(?:pid|ipc|uts|userns)[ =]host|--security-opt[ =]\S+unconfined)/g;
const HOST_NETWORK = /(^| )--net(work)?[ =]host\b/;

/** What each container's engine would be told. */
function engineFlags({ server }: Entry): string[] {
  const flagsOf = ({ runtimeArguments }: Package): string =>
    runtimeArguments
      .flatMap(({ name, value, default: fallback }) => [name ?? [], value ?? fallback ?? []].flat())
      .join(' ');
  return server.packages.map(flagsOf);
}

function matchesIn(entry: Entry, pattern: RegExp): string[] {
  return engineFlags(entry).flatMap((flags) => [...flags.matchAll(pattern)].map(([, found = '']) => found));
}

function declaresConfinement(entry: Entry): boolean {
  return !entry.isBare && (entry.server.packages.length > 0 || blockOf(entry).permissions !== undefined);
}

function roams(entry: Entry): boolean {
  const { name, title = '' } = entry.server;
  const labels = [name, title, ...textsOf(blockOf(entry).tags)].flatMap(wordsOf);
  // In a description, "fetch" alone is what any server does with its own API.
  const prose = wordsOf(entry.server.description).filter((word) => !word.startsWith('fetch'));
  return [...labels, ...prose, ...advertisedTools(entry)].some((word) => ROAMER.test(word));
}

export const noFilesystemPaths: Rule = {
  id: 'no-filesystem-paths',
  title: 'It claims no path on the host',
  severity: 'required',
  fix: 'Remove the path. Whoever runs the server chooses what to mount.',
  check: ({ entry }) => {
    if (!declaresConfinement(entry)) return undefined;
    return failOn([
      ...permissionsOf(entry).paths.map((path) => `Its permissions name the path ${quoted(path)}.`),
      ...matchesIn(entry, FIXED_MOUNT).map((path) => `Its runtime arguments mount ${quoted(path)}.`),
    ]);
  },
};

export const noPrivileges: Rule = {
  id: 'no-privileges',
  title: 'It asks for no privileges',
  severity: 'required',
  fix: 'Make the server work in an ordinary container.',
  check: ({ entry }) => {
    if (!declaresConfinement(entry)) return undefined;
    return failOn([
      permissionsOf(entry).isPrivileged && 'Its permissions ask for a privileged container.',
      ...matchesIn(entry, PRIVILEGE).map((flag) => `Its runtime arguments include ${quoted(flag)}.`),
    ]);
  },
};

export const networkScoped: Rule = {
  id: 'network-scoped',
  title: 'Its network access is scoped',
  severity: 'required',
  fix: 'List the hosts that it needs in "allow_host". A leading dot covers a domain with its subdomains.',
  check: ({ entry }) => {
    const usesHostNetwork = engineFlags(entry).some((flags) => HOST_NETWORK.test(flags));
    if (blockOf(entry).permissions === undefined && !usesHostNetwork) return undefined;
    const { hosts, isNetworkOpen } = permissionsOf(entry);
    const allowed = hosts.length > 0 ? `It may reach ${names(hosts)}.` : 'It names no host.';
    return failOn(
      [
        isNetworkOpen &&
          !roams(entry) &&
          'It sets "insecure_allow_all", and is no fetch, scraping or browser server.',
        usesHostNetwork && "Its runtime arguments ask for the host's own network.",
        ...hosts.map(hostProblem),
      ],
      isNetworkOpen ? 'Its network is open, as a fetch, scraping or browser server needs.' : allowed,
    );
  },
};

function hostProblem(host: string): string | false {
  if (isLoopbackHost(host)) return `The allowed host ${quoted(host)} would be the container itself.`;
  if (!HOST.test(host)) return `The allowed host ${quoted(host)} is not a host name.`;
  return /^\.[^.]+$/.test(host) && `The allowed host ${quoted(host)} covers a whole top-level domain.`;
}
