import { INSIDE, type SandboxPlan } from './driver.js';
import { proxyVariables } from './egress/proxy.js';
import { FORWARDER } from './inside/messages.js';
import { PRELOAD_FILE } from './support-files.js';

/** A sandboxed program's own variables, over the few that describe the sandbox. */
export function environmentOf({ program, env }: SandboxPlan): Record<string, string> {
  const common = {
    HOME: INSIDE.scratch,
    USER: 'sandbox',
    LANG: 'C.UTF-8',
    ...proxyVariables(`http://${FORWARDER.host}:${FORWARDER.port}`),
  };
  // Nothing of ours is mounted into a server's own image.
  if ('image' in program) return { ...common, NODE_USE_ENV_PROXY: '1', ...env };
  const NODE_OPTIONS = `--require ${INSIDE.support}/${PRELOAD_FILE} ${env.NODE_OPTIONS ?? ''}`.trim();
  return { ...common, ...env, NODE_OPTIONS };
}
