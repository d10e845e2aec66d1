import { parseEnv } from 'node:util';
import type { ImportedEntry, NetworkNeed } from '../../model/client-configs.js';
import { fillReferences } from '../../model/references.js';
import { quoted } from '../../text/printable.js';
import type { Texts } from './client-entry.js';
import { type Surroundings, Unimportable } from './draft.js';
import { knownServer } from './known-servers.js';
import type { Launch } from './launch.js';
import { Mounts } from './mounts.js';
import { networkNeed } from './network.js';
import { absolutePath, looksLikePath } from './paths.js';
import { isSecretName } from './secret-signs.js';
import type { Secrets } from './secrets.js';
import { expand, piecesOf } from './variables.js';

/** These describe the client's computer, and would mislead a program in a sandbox. */
const OF_THIS_COMPUTER =
  /^(?:PATH|PATHEXT|HOME|USERPROFILE|(?:LOCAL)?APPDATA|SYSTEMROOT|PROGRAMFILES|COMSPEC|SHELL|TE?MP|TMPDIR|NODE_PATH|NVM_\w+|VIRTUAL_ENV|(?:HTTPS?|NO|ALL)_PROXY)$/i;
/** The value of such an option starts with a slash without being a file. */
const PART_OF_A_URL = /endpoint|prefix|route|ur[il]|(?:base|api|http|sse|message)[-_]?path/i;

/** Turns a launch into the entry of a sandboxed server. */
export class LocalServer {
  private readonly mounts: Mounts;
  private readonly writes: boolean;

  constructor(
    private readonly launch: Launch,
    private readonly surroundings: Surroundings,
    private readonly secrets: Secrets,
    private readonly notes: string[],
  ) {
    const { cwd, kind, reference } = launch;
    const folder =
      cwd === undefined ? surroundings.folder : absolutePath(expand(cwd, surroundings), surroundings);
    this.mounts = new Mounts({ ...surroundings, folder });
    this.writes =
      surroundings.writable === true || (kind !== 'command' && knownServer(reference)?.writes === true);
  }

  describe(): { entry: ImportedEntry; network: NetworkNeed } {
    const { launch, surroundings, secrets, notes } = this;
    const reference = expand(launch.reference, surroundings);
    const [args, env] = [this.arguments(), this.environment()];
    for (const volume of launch.volumes ?? []) {
      if (!this.mounts.volume(expand(volume, surroundings)))
        notes.push(
          `Left out the volume ${quoted(volume)}: only a folder can be mounted, so that data is not kept.`,
        );
    }
    if (knownServer(reference)?.writes && launch.kind !== 'command' && this.mounts.proposed.length === 0)
      notes.push(
        'It is given no path, so it sees none of your files, and its calls that save anything will fail.',
      );
    if (launch.cwd !== undefined && launch.kind !== 'image')
      notes.push('Left out its working folder: a sandboxed server sees only its mounts.');

    const withValues = (texts: Texts): Texts =>
      fillReferences(texts, (_kind, name) => secrets.values.get(name) ?? '');
    const plainArgs = args.map((arg) => withValues({ arg }).arg ?? '');
    return {
      entry: { [launch.kind]: reference, bin: launch.bin, args, env, mounts: this.mounts.proposed },
      network: networkNeed(reference, plainArgs, withValues(env), secrets.values.size > 0),
    };
  }

  private arguments(): string[] {
    const { args, kind, reference } = this.launch;
    const hasProject = args.some((arg) => /^--(directory|project)/.test(arg));
    const isScript = (arg: string): boolean =>
      reference === 'uv' ? !hasProject && arg.endsWith('.py') : !arg.startsWith('-');
    const scriptAt = kind === 'command' ? args.findIndex(isScript) : -1;
    if (kind === 'command' && scriptAt === -1 && !hasProject)
      throw new Unimportable('Its command line names no script or project that could be mounted.');

    return args.map((arg, at) => {
      if (at === scriptAt && !/^(-e|-c|--eval)$/.test(args[at - 1] ?? ''))
        return this.mounts.script(expand(arg, this.surroundings));
      const [, label, value = ''] = /^(-{0,2}[\w.-]+=|[\w-]+: )(.*)$/s.exec(arg) ?? [];
      if (label !== undefined && !/;\s*[\w ]+=/.test(value))
        return label + this.value('argument', label, value);
      const option = arg.startsWith('--') ? undefined : /^--?[\w-]+$/.exec(args[at - 1] ?? '')?.[0];
      return this.value('argument', option ?? 'argument', arg);
    });
  }

  private environment(): Texts {
    const { launch, surroundings, notes } = this;
    const given = Object.entries({ ...this.fromFiles(), ...launch.env });
    const isOpen = (name: string, text: string): boolean => {
      const [only, ...more] = piecesOf(text, surroundings);
      const isUnset = typeof only === 'object' && only.value === undefined && more.length === 0;
      return isUnset && text === `\${${name}}` && !isSecretName(name);
    };
    const kept = given.filter(([name, text]) => {
      const isForeign = launch.kind !== 'image' && OF_THIS_COMPUTER.test(name);
      if (isForeign) notes.push(`Left out the variable ${name}: a sandbox has its own.`);
      else if (isOpen(name, text))
        notes.push(`Left out the variable ${quoted(name)}, which is not set here.`);
      else return true;
      return false;
    });
    return Object.fromEntries(kept.map(([name, text]) => [name, this.value('variable', name, text)]));
  }

  private fromFiles(): Texts {
    const { surroundings } = this;
    const entries = this.launch.envFiles.flatMap((written) => {
      const path = absolutePath(expand(written, surroundings), surroundings);
      const text = surroundings.readFile?.(path);
      if (text === undefined)
        throw new Unimportable(`Its variables are in ${quoted(path)}, which cannot be read.`);
      this.notes.push(`It takes its variables from ${quoted(path)}.`);
      return Object.entries(parseEnv(text) as Texts);
    });
    return Object.fromEntries(entries);
  }

  private value(place: 'argument' | 'variable', label: string, text: string): string {
    const value = this.secrets.hide(place, label, text);
    if (this.launch.kind === 'image') return value;
    if (!looksLikePath(value) || value.includes('${secret:') || PART_OF_A_URL.test(label)) return value;
    const { kind, reference } = this.launch;
    if (kind === 'command')
      return this.mounts.path(value, this.writes && !/^--(directory|project)/.test(label));
    if (knownServer(reference)?.hasDataFile) {
      const inside = this.mounts.dataFile(value);
      if (inside !== undefined) return inside;
      this.notes.push(`It cannot save beside ${quoted(value)}. Move that file to a folder of its own.`);
    }
    return this.mounts.path(value, this.writes);
  }
}
