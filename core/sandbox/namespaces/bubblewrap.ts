import { execFile } from 'node:child_process';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { INSIDE } from '../driver.js';
import { findProgram } from '../paths.js';
import type { Mechanism } from './mechanism.js';
import type { MountStep } from './mount-plan.js';

const ISOLATION = [
  '--unshare-ipc',
  '--unshare-pid',
  '--unshare-net',
  '--unshare-uts',
  '--unshare-cgroup-try',
  '--die-with-parent',
  '--hostname',
  'sandbox',
  '--cap-drop',
  'ALL',
  '--cap-add',
  'CAP_NET_BIND_SERVICE',
];
const TO_LEAVE_ROOT = ['CAP_SETUID', 'CAP_SETGID', 'CAP_SETPCAP'].flatMap((name) => ['--cap-add', name]);

export async function findBubblewrap(searchPath: string): Promise<Mechanism> {
  const bwrap = await findProgram('bwrap', searchPath);
  if (bwrap === undefined) throw new Error('it is not installed');
  const { stdout: usage } = await promisify(execFile)(bwrap, ['--help'], { env: {}, timeout: 10_000 });
  const limitsScratch = usage.includes('--size');

  function argumentsFor(step: MountStep): string[] {
    switch (step.kind) {
      case 'bind':
        return [step.write ? '--bind' : '--ro-bind', step.from, step.to];
      case 'device':
        return ['--dev-bind', step.to, step.to];
      case 'link':
        return ['--symlink', step.target, step.to];
      case 'tmpfs':
        return [
          '--perms',
          '1777',
          ...(limitsScratch ? ['--size', String(step.bytes)] : []),
          '--tmpfs',
          step.to,
        ];
    }
  }

  return {
    name: 'bubblewrap',
    limitsScratch,
    commandLine: async (steps, command, privileged) => [
      bwrap,
      ...ISOLATION,
      ...(privileged ? TO_LEAVE_ROOT : ['--unshare-user']),
      ...steps.flatMap((step) => [...parentFolders(step.to), ...argumentsFor(step)]),
      '--proc',
      '/proc',
      '--remount-ro',
      '/',
      '--chdir',
      INSIDE.scratch,
      '--',
      ...command,
    ],
  };
}

/** bubblewrap would make them itself, but closed to everyone except the user who runs it. */
function parentFolders(path: string): string[] {
  const parent = dirname(path);
  return parent === '/' ? [] : [...parentFolders(parent), '--dir', parent];
}
