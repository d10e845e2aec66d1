import { pino } from 'pino';
import { serverSpecSchema } from '../../core/model/server.js';
import { Sandboxes } from '../../core/sandbox/sandboxes.js';

// A gateway in a process of its own, for a test to kill. It launches one server and repeats its output.
const { options, spec } = JSON.parse(process.env.SCENARIO ?? '');
const sandboxes = new Sandboxes({
  ...options,
  gatewayPort() {},
  onEgress() {},
  log: pino({ level: 'silent' }),
});
const { signal } = new AbortController();
const definition = { id: 'server-1', name: 'stubborn', spec: serverSpecSchema.parse(spec) };
const prepared = await sandboxes.prepare(definition, { onProgress() {}, signal });
const server = await prepared.launch({ env: {}, egress: () => [], signal });
server.stdout.pipe(process.stdout);
server.stderr.pipe(process.stderr);
