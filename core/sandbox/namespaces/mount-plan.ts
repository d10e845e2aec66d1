import { readlink, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { OperatorError } from '../../model/errors.js';
import type { Mount } from '../../model/server.js';
import { INSIDE, type SandboxPlan } from '../driver.js';
import { exists, isWithin } from '../paths.js';
import { etcFiles } from '../support-files.js';

/** One step in building a sandbox's file tree from nothing. Both mechanisms carry out the same steps. */
export type MountStep =
  | ({ readonly kind: 'bind' } & Mount)
  | { readonly kind: 'device'; readonly to: string }
  | { readonly kind: 'link'; readonly target: string; readonly to: string }
  | { readonly kind: 'tmpfs'; readonly bytes: number; readonly to: string };

const CODE_FOLDERS = ['bin', 'sbin', 'lib', 'lib32', 'lib64', 'libexec'];

/** Programs and libraries only: the rest of /usr is where people keep sources, settings and tokens. */
const SYSTEM_FOLDERS = [
  ...['/', '/usr', '/usr/local'].flatMap((prefix) => CODE_FOLDERS.map((name) => join(prefix, name))),
  '/usr/share',
  '/usr/include',
  '/nix/store',
];
const SYSTEM_SETTINGS = [
  '/etc/alternatives',
  '/etc/ld.so.cache',
  '/etc/ssl/certs',
  '/etc/pki/tls/certs',
  '/etc/pki/ca-trust',
  '/etc/ca-certificates',
];
const DEVICES = ['null', 'zero', 'full', 'random', 'urandom', 'tty'];
const DEVICE_LINKS = { fd: '', stdin: '/0', stdout: '/1', stderr: '/2' };

export function isSystemPath(path: string): boolean {
  return SYSTEM_FOLDERS.some((folder) => isWithin(path, folder));
}

export function readOnly(from: string, to: string): MountStep {
  return { kind: 'bind', from, to, write: false };
}

/** The part of the tree that is the same for every sandbox on this host. */
export async function systemSteps(dataDir: string): Promise<MountStep[]> {
  const steps: MountStep[] = [];
  for (const path of [...SYSTEM_FOLDERS, ...SYSTEM_SETTINGS]) {
    if (!(await exists(path))) continue;
    const target = await readlink(path).catch(() => undefined);
    const real = await realpath(path);
    steps.push(
      target !== undefined && isSystemPath(real) ? { kind: 'link', target, to: path } : readOnly(real, path),
    );
  }
  const realDataDir = await realpath(dataDir);
  if (isSystemPath(realDataDir)) steps.push({ kind: 'tmpfs', bytes: 4096, to: realDataDir });
  for (const name of DEVICES)
    if (await exists(`/dev/${name}`)) steps.push({ kind: 'device', to: `/dev/${name}` });
  for (const [name, fd] of Object.entries(DEVICE_LINKS))
    steps.push({ kind: 'link', target: `/proc/self/fd${fd}`, to: `/dev/${name}` });
  return steps;
}

export function mountPlan(
  plan: SandboxPlan,
  hostSteps: readonly MountStep[],
  supportDir: string,
): MountStep[] {
  const bytes = plan.limits.scratchMb * 1024 * 1024;
  const own: MountStep[] = [
    ...hostSteps,
    readOnly(supportDir, INSIDE.support),
    ...Object.keys(etcFiles(plan.account)).map((name): MountStep => ({
      kind: 'link',
      target: `${INSIDE.support}/${name}`,
      to: `/etc/${name}`,
    })),
  ];
  // The tools that drop privileges run from this tree, so no mount may stand in for a part of it.
  const taken = [...SYSTEM_FOLDERS, '/etc/ld.so.preload', ...own.map((step) => step.to)];
  for (const { to } of plan.mounts.filter((mount) => !isWithin(mount.to, INSIDE.root))) {
    const clash = taken.find((path) => isWithin(path, to) || isWithin(to, path));
    if (clash !== undefined)
      throw new OperatorError(
        `Cannot mount at ${to}: without Docker, ${clash} comes from the host. Choose another "to", such as /workspace.`,
      );
  }
  return [
    { kind: 'tmpfs', bytes, to: INSIDE.scratch },
    { kind: 'tmpfs', bytes, to: '/dev/shm' },
    ...own,
    ...plan.mounts.map((mount): MountStep => ({ kind: 'bind', ...mount })),
  ];
}
