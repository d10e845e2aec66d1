import { quoted } from '../../text/printable.js';
import type { LocalEntry, RemoteEntry, Texts } from './client-entry.js';
import { programName, splitWords, unwrap } from './command-line.js';
import { dockerLaunch } from './docker-run.js';
import { Unimportable } from './draft.js';
import { npmLaunch, pypiLaunch } from './package-runners.js';
import { bridgedRemote } from './remote-bridges.js';

/** What a command line starts, with the launcher taken away. */
export interface Launch {
  readonly kind: 'npm' | 'pypi' | 'image' | 'command';
  readonly reference: string;
  readonly bin?: string;
  readonly args: readonly string[];
  readonly env: Texts;
  readonly envFiles: readonly string[];
  readonly cwd?: string;
  /** A container's `-v` options. Its arguments name paths inside it, so only these become mounts. */
  readonly volumes?: readonly string[];
}

type Launcher = (entry: LocalEntry, notes: string[]) => Launch;

/** By the words that a line starts with. */
const LAUNCHERS: readonly [start: RegExp, launcher: Launcher][] = [
  [/^(npx|bunx|pnpx|npm (exec|x)|(pnpm|yarn) dlx|bun x)$/, npmLaunch],
  [/^(uvx|uv tool run|pipx run)$/, pypiLaunch],
  [/^(docker|podman|nerdctl)( container)? run$/, dockerLaunch],
];

export function launchOf(wrapped: LocalEntry, notes: string[]): Launch | RemoteEntry {
  const entry = unwrap(wrapped);
  const [first, second = '', ...others] = entry.words;
  const program = programName(first);
  // People also write all the arguments as one.
  const isJoined =
    others.length === 0 && /^(-|run |@?[\w./@-]+ )/.test(second) && !/^(node|py)/.test(program);
  const words = [program, ...(isJoined ? splitWords(second) : entry.words.slice(1))];

  for (const length of [1, 2, 3]) {
    const launcher = LAUNCHERS.find(([start]) => start.test(words.slice(0, length).join(' ')))?.[1];
    if (!launcher) continue;
    const launch = launcher({ ...entry, words: words.slice(length) }, notes);
    return bridgedRemote(launch) ?? launch;
  }
  const launch: Launch = { ...entry, kind: 'command', reference: program, args: words.slice(1) };
  return bridgedRemote(launch) ?? scriptLaunch(launch, notes);
}

/** A sandbox has Node and Python, so it can run a script that is mounted into it. */
function scriptLaunch(launch: Launch, notes: string[]): Launch {
  const { reference: program, args } = launch;
  if (/^node(js)?$/.test(program)) return { ...launch, reference: 'node' };
  if (program === 'uv' && args.includes('run')) {
    notes.push(
      'uv installs the project at each start, for which it needs pypi.org and files.pythonhosted.org.',
    );
    return { ...launch, env: { ...launch.env, UV_PROJECT_ENVIRONMENT: '/tmp/venv' } };
  }
  if (!/^(py|python[\d.]*)$/.test(program)) {
    throw new Unimportable(
      `It runs ${quoted(program)}, which a sandbox does not have. Add it as a package or an image, or declare it in the config file with "sandbox: none".`,
    );
  }
  if (args.find((arg) => !/^-[uBO]$/.test(arg)) === '-m') {
    throw new Unimportable(
      'It runs a module installed in your own Python, which a sandbox cannot see. Add its package with: gatehouse server add NAME --pypi PACKAGE',
    );
  }
  notes.push("It runs on the sandbox's Python, without the packages installed in yours.");
  return { ...launch, reference: 'python3' };
}
