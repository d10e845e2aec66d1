import { join } from 'node:path';
import type { ContainerCreateOptions, HostConfig } from 'dockerode';
import type { Mount, ResourceLimits } from '../../model/server.js';
import { INSIDE, type SandboxPlan } from '../driver.js';
import { environmentOf } from '../environment.js';
import { FORWARDER } from '../inside/messages.js';
import { forwarderArguments } from '../inside/script.js';
import type { Engine } from './engine.js';

const MIB = 1024 * 1024;
const FORWARDER_LIMITS: ResourceLimits = { memoryMb: 384, cpus: 1, processes: 32, scratchMb: 1 };

export interface ContainerContext {
  readonly info: Engine['info'];
  readonly runtime: string | undefined;
}

/** Holds the network namespace that the server joins: loopback and nothing else. */
export function forwarderSettings(image: string, context: ContainerContext): ContainerCreateOptions {
  return {
    ...ATTACHED,
    Image: image,
    Entrypoint: ['node'],
    Cmd: forwarderArguments(),
    User: '65533:65533',
    Hostname: 'localhost',
    HostConfig: {
      ...hardened(FORWARDER_LIMITS, context),
      NetworkMode: 'none',
      Dns: [FORWARDER.host],
      DnsSearch: ['.'],
      Sysctls: { 'net.ipv4.ip_unprivileged_port_start': '0' },
    },
  };
}

/** Everything comes from the plan. Of an image's own settings only its command, folder and variables count. */
export function serverSettings(
  plan: SandboxPlan,
  image: string,
  mounts: readonly Mount[],
  forwarderId: string,
  context: ContainerContext,
): ContainerCreateOptions {
  const { program, account, limits } = plan;
  // Left alone, a volume that the image declares would be unlimited space on the host's disk.
  const scratchPaths = [INSIDE.scratch, ...('image' in program ? program.image.volumes : [])]
    .map((path) => join('/', path, '.'))
    .filter((path) => !mounts.some(({ to }) => to === path));
  // A rootless engine maps only uid 0 to the user who owns the mounts, and that user has no privileges.
  const { uid, gid } = context.info.SecurityOptions?.includes('name=rootless') ? { uid: 0, gid: 0 } : account;
  const scratch = `rw,exec,nosuid,nodev,uid=${uid},gid=${gid},size=${limits.scratchMb}m`;
  return {
    ...ATTACHED,
    Image: image,
    ...('command' in program && { Entrypoint: [program.command], WorkingDir: INSIDE.scratch }),
    ...(plan.args.length > 0 && { Cmd: [...plan.args] }),
    Env: Object.entries(environmentOf(plan)).map(([name, value]) => `${name}=${value}`),
    User: `${uid}:${gid}`,
    HostConfig: {
      ...hardened(limits, context),
      Init: true,
      NetworkMode: `container:${forwarderId}`,
      Tmpfs: Object.fromEntries(scratchPaths.map((path) => [path, scratch])),
      Mounts: mounts.map(({ from, to, write }) => ({
        Type: 'bind',
        Source: from,
        Target: to,
        ReadOnly: !write,
      })),
    },
  };
}

const ATTACHED: ContainerCreateOptions = {
  AttachStdin: true,
  AttachStdout: true,
  AttachStderr: true,
  OpenStdin: true,
  // The program sees the end of its input when the gateway goes away.
  StdinOnce: true,
  Healthcheck: { Test: ['NONE'] },
};

function hardened(limits: ResourceLimits, { info, runtime }: ContainerContext): HostConfig {
  const memory = limits.memoryMb * MIB;
  return {
    ReadonlyRootfs: true,
    CapDrop: ['ALL'],
    SecurityOpt: ['no-new-privileges'],
    IpcMode: 'private',
    ShmSize: limits.scratchMb * MIB,
    // The engine would otherwise copy every argument and result to its own disk.
    LogConfig: { Type: 'none', Config: {} },
    Runtime: runtime,
    ...(info.MemoryLimit && { Memory: memory, MemorySwap: memory }),
    ...(info.CpuCfsQuota && { NanoCpus: Math.round(Math.min(limits.cpus, info.NCPU) * 1e9) }),
    ...(info.PidsLimit && { PidsLimit: limits.processes }),
  };
}
