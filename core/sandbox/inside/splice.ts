import type { Duplex } from 'node:stream';

/** Joins two connections. Each direction ends by itself, and a broken side takes the other with it. */
export function splice(first: Duplex, second: Duplex): void {
  for (const [from, to] of [
    [first, second],
    [second, first],
  ] as const) {
    const follow = (): void => {
      if (from.readableEnded) to.end(() => to.destroy());
      else to.destroy();
    };
    from.on('error', () => {});
    if (from.destroyed) follow();
    else from.once('close', follow).pipe(to);
  }
}
