import { join } from 'node:path';
import { INSIDE } from '../driver.js';
import { findProgram, mountsBelow, readMountPoints } from '../paths.js';
import { makeFolder } from '../support-files.js';
import type { Mechanism } from './mechanism.js';
import type { MountStep } from './mount-plan.js';

export const SYSTEM_PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';

const ISOLATION = ['--mount', '--net', '--pid', '--ipc', '--uts', '--cgroup', '--fork', '--kill-child'];

/** The SIOCSIFFLAGS request, since a minimal Debian has Perl but not `ip`. */
const LOOPBACK_UP = 'socket(S, 2, 2, 0) && ioctl(S, 0x8914, $flags = pack("a16 s x22", "lo", 9)) or exit 1';

/**
 * Runs as process 1 of the new namespaces. Its arguments are the new root, then steps of three words
 * each, then "--" and the command, so no path is ever read as shell code. It stays on to reap orphans.
 */
const BUILD_AND_RUN = `
set -eu
umask 022
root=$1; shift
mount -n -t tmpfs -o mode=755,nosuid,nodev root "$root"
mkdir "$root/proc" "$root/.host"
mount -n -t proc -o nosuid,nodev,noexec proc "$root/proc"
echo sandbox 2>/dev/null >"$root/proc/sys/kernel/hostname" || true
ip link set lo up 2>/dev/null || perl -e '${LOOPBACK_UP}' 2>/dev/null || {
  echo 'could not bring up the loopback interface; install iproute2' >&2; exit 1
}
while [ "$1" != -- ]; do
  to=$root$3
  [ -d "\${to%/*}" ] || mkdir -p "\${to%/*}"
  case $1 in
    bind) [ -e "$to" ] || if [ -d "$2" ]; then mkdir "$to"; else : >"$to"; fi; mount -n --rbind "$2" "$to" ;;
    flags) mount -n -o "remount,bind,$2" "$to" ;;
    link) ln -s "$2" "$to" ;;
    tmpfs) mkdir -p "$to"; mount -n -t tmpfs -o "mode=1777,nosuid,nodev,size=$2" scratch "$to" ;;
  esac
  shift 3
done
shift
cd "$root"
pivot_root . .host
umount -n -l /.host
rmdir /.host
mount -n -o remount,bind,ro /
cd ${INSIDE.scratch}
"$@"
exit`;

export async function findUtilLinux(stateDir: string, setpriv: string): Promise<Mechanism> {
  const unshare = await findProgram('unshare', SYSTEM_PATH);
  if (unshare === undefined) throw new Error('"unshare" is not installed');
  const root = join(stateDir, 'root');
  await makeFolder(stateDir, 0o711);
  await makeFolder(root, 0o755);

  return {
    name: 'util-linux',
    limitsScratch: true,
    async commandLine(steps, command, privileged) {
      const mountPoints = await readMountPoints();
      return [
        setpriv,
        '--pdeathsig',
        'KILL',
        unshare,
        ...(privileged ? [] : ['--map-current-user', '--keep-caps']),
        ...ISOLATION,
        '/bin/sh',
        '-c',
        BUILD_AND_RUN,
        'sandbox',
        root,
        ...steps.flatMap((step) => wordsFor(step, mountPoints)),
        '--',
        ...command,
      ];
    },
  };
}

function wordsFor(step: MountStep, mountPoints: readonly string[]): string[] {
  switch (step.kind) {
    case 'bind': {
      const flags = step.write ? 'nosuid,nodev' : 'ro,nosuid,nodev';
      const restricted = [step, ...mountsBelow(step, mountPoints)].flatMap(({ to }) => ['flags', flags, to]);
      return ['bind', step.from, step.to, ...restricted];
    }
    case 'device':
      return ['bind', step.to, step.to];
    case 'link':
      return ['link', step.target, step.to];
    case 'tmpfs':
      return ['tmpfs', String(step.bytes), step.to];
  }
}
