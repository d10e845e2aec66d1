import { createContext, Script } from 'node:vm';

/**
 * Runs synchronous work that outside input could make arbitrarily slow, and throws once it has taken
 * `timeout` ms. A script timeout interrupts even a regular expression that backtracks.
 */
export function cpuBudget(timeout: number): <T>(work: () => T) => T {
  const script = new Script('work()');
  let context: Record<string, unknown> | undefined;
  return <T>(work: () => T): T => {
    context ??= createContext({});
    context.work = work;
    try {
      return script.runInContext(context, { timeout }) as T;
    } finally {
      context.work = undefined;
    }
  };
}
