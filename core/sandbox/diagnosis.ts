import type { Check } from '../model/api.js';
import { messageOf } from '../model/errors.js';
import type { SandboxSettings } from '../model/sandbox.js';
import type { DockerDriver } from './docker/driver.js';
import type { EnginePaths } from './docker/engine-paths.js';
import { findImage } from './docker/images.js';
import { type DriverChoice, NAMESPACES_REMEDY, remedyFor } from './driver-choice.js';

/**
 * A check fails only where servers would be refused. Something that is missing but not needed passes,
 * and still carries its remedy. Nothing is pulled.
 */
export async function diagnose(drivers: DriverChoice, settings: SandboxSettings): Promise<Check[]> {
  const [docker, namespaces] = await Promise.allSettled([drivers.docker(), drivers.namespaces()]);
  const dockerRequired = await drivers.dockerIsRequired();
  const dockerServes = docker.status === 'fulfilled' && settings.driver !== 'namespaces';

  const engineCheck: Check =
    docker.status === 'fulfilled'
      ? {
          name: 'engine',
          ok: true,
          detail: `${docker.value.mechanism}: ${docker.value.protections.join(', ')}`,
        }
      : {
          name: 'engine',
          ok: !dockerRequired && (namespaces.status === 'fulfilled' || settings.driver === 'namespaces'),
          detail: `Docker cannot be used: ${messageOf(docker.reason)}`,
          remedy: remedyFor(docker.reason),
        };
  const namespacesCheck: Check =
    namespaces.status === 'fulfilled'
      ? {
          name: 'namespaces',
          ok: true,
          detail: `${namespaces.value.mechanism}: ${namespaces.value.protections.join(', ')}`,
        }
      : {
          name: 'namespaces',
          ok: dockerServes || dockerRequired,
          detail: `Linux namespaces cannot be used: ${messageOf(namespaces.reason)}`,
          remedy: NAMESPACES_REMEDY,
        };
  const imageChecks = dockerServes
    ? Object.entries(settings.images).map(([runner, image]) => checkImage(docker.value, runner, image))
    : [];
  const volumeChecks = dockerServes && docker.value.paths ? [checkVolume(docker.value.paths)] : [];
  return [engineCheck, ...volumeChecks, ...(await Promise.all(imageChecks)), namespacesCheck];
}

function checkVolume({ dataFolderFault }: EnginePaths): Check {
  const detail = dataFolderFault ?? 'the engine can reach the data folder of this container';
  return { name: 'volume', ok: dataFolderFault === undefined, detail };
}

async function checkImage(docker: DockerDriver, runner: string, image: string): Promise<Check> {
  const name = `${runner} runner image`;
  try {
    if (await findImage(docker.engine.client, image))
      return { name, ok: true, detail: `${image} is present` };
    return {
      name,
      ok: true,
      detail: `${image} is absent, and is pulled on first use`,
      remedy: `To have it ready: docker pull ${image}`,
    };
  } catch (error) {
    return { name, ok: false, detail: messageOf(error), remedy: `Correct sandbox.images.${runner}.` };
  }
}
