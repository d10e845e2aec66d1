// Runs in an engine's network namespace. A listening socket stays in the namespace that it was made in, whichever
// process holds it, so handing one over carries connections across.
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';

process.on('disconnect', () => process.exit());
process.on('message', ({ host, port }, outside) => {
  if (outside) {
    outside.on('connection', (socket) => pipeline(socket, connect(port, host), socket, () => {}));
    process.send('taken');
  } else {
    const inside = createServer().listen(port, host, () =>
      process.send('made', inside, () => inside.close()),
    );
  }
});
