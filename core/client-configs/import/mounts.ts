import { posix } from 'node:path';
import type { ImportedEntry } from '../../model/client-configs.js';
import { quoted } from '../../text/printable.js';
import { type Surroundings, Unimportable } from './draft.js';
import { absolutePath, looksLikePath, rulesFor } from './paths.js';

type Mount = NonNullable<ImportedEntry['mounts']>[number];

/** A mount here would hide what the sandbox itself runs on. */
const SANDBOX_FOLDERS =
  /^\/(?:(?:tmp|var|opt|run)?$|(?:usr|bin|sbin|lib\w*|etc|proc|sys|dev|gatehouse)(?:\/|$))/;
/** A script's dependencies and data lie above these. */
const INNER_FOLDERS = /(?<=[\\/]node_modules)[\\/].*|(?:[\\/](?:build|dist|out|src|lib|bin))*[\\/][^\\/]*$/;

/** The mounts that one server's paths call for. */
export class Mounts {
  private readonly mounts = new Map<string, Mount>();

  constructor(private readonly surroundings: Surroundings) {}

  /** Without those that another one covers. */
  get proposed(): Mount[] {
    const all = [...this.mounts.values()];
    const covers = (outer: Mount, inner: Mount): boolean =>
      inner.to.startsWith(`${outer.to}/`) &&
      placeInside(inner.from) === inner.to &&
      placeInside(outer.from) === outer.to &&
      (outer.write === true || inner.write !== true);
    return all.filter((inner) => !all.some((outer) => covers(outer, inner)));
  }

  /** Returns the path by which the server finds it. */
  path(written: string, write: boolean): string {
    const from = absolutePath(written, this.surroundings);
    return this.add(from, placeInside(from), write);
  }

  /** Mounts the folder around a file. Undefined where that would be the whole home folder, or more. */
  dataFile(written: string): string | undefined {
    const file = absolutePath(written, this.surroundings);
    const rules = rulesFor(file);
    const folder = rules.dirname(file);
    if (folder === this.surroundings.home || folder === rules.dirname(folder)) return undefined;
    return posix.join(this.path(folder, true), rules.basename(file));
  }

  script(written: string): string {
    const file = absolutePath(written, this.surroundings);
    const project = rulesFor(file).extname(file) === '' ? file : file.replace(INNER_FOLDERS, '');
    // A script that lies in the home folder itself must not bring all of that along.
    this.path(project === '' || project === this.surroundings.home ? file : project, false);
    return placeInside(file);
  }

  /** Docker's `FROM:TO[:ro]`. Returns false for a volume that is no folder of this computer. */
  volume(volume: string): boolean {
    const [, from = '', to = '', mode = ''] = /^(.+):(\/[^:]*)(?::([\w,]+))?$/s.exec(volume) ?? [];
    if (from.endsWith('.sock'))
      throw new Unimportable(`It mounts the socket ${quoted(from)}, which would lead out of its sandbox.`);
    if (!looksLikePath(from)) return false;
    this.add(absolutePath(from, this.surroundings), posix.resolve(to), !mode.split(',').includes('ro'));
    return true;
  }

  private add(from: string, to: string, write: boolean): string {
    this.mounts.set(to, { from, to, ...((write || this.mounts.get(to)?.write) && { write: true }) });
    return to;
  }
}

/** The same path where that can be, so that what a person tells the model about their files stays true. */
function placeInside(path: string): string {
  if (rulesFor(path) === posix) return SANDBOX_FOLDERS.test(path) ? posix.resolve(`/mnt${path}`) : path;
  const slashed = path
    .replace(/^(\w):/, (_drive, letter: string) => letter.toLowerCase())
    .replaceAll('\\', '/');
  return posix.resolve(`/mnt/${slashed}`);
}
