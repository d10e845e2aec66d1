import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer as createHttpServer, request as httpRequest } from 'node:http';
import { connect as dial, createServer as createTcpServer } from 'node:net';
import { pipeline } from 'node:stream';
import { connect } from './clients.js';
import { createDatabase } from './database.js';
import { startGateway } from './gateway.js';

const listening = async (server) =>
  (await once(server.listen(0, '127.0.0.1'), 'listening')) && server.address().port;

/** Plain round robin, with a connection for each request. Only a refused connection moves on to the next. */
async function startBalancer(urlsOf) {
  let turn = 0;
  const server = createHttpServer((request, response) => {
    const attempt = (index, left) => {
      const { method, url: path, headers } = request;
      const onward = httpRequest(urlsOf()[index % urlsOf().length], { method, path, headers, agent: false });
      onward.once('socket', (socket) => socket.once('connect', () => request.pipe(onward)));
      onward.once('response', (answer) =>
        pipeline(answer, response.writeHead(answer.statusCode, answer.headers), () => {}),
      );
      onward.on('error', ({ code }) =>
        code === 'ECONNREFUSED' && left > 0 ? attempt(index + 1, left - 1) : response.destroy(),
      );
      response.once('close', () => onward.destroy());
    };
    attempt(turn++, urlsOf().length - 1);
  });
  return {
    url: `http://127.0.0.1:${await listening(server)}`,
    close: () => server.close().closeAllConnections(),
  };
}

/** A cable between one replica and the database. While it is cut, nothing passes and nothing is refused. */
async function startCable(databaseUrl) {
  const url = new URL(databaseUrl);
  const sockets = new Set();
  let isCut = false;
  const server = createTcpServer((near) => {
    const far = dial(`${url.searchParams.get('host')}/.s.PGSQL.5432`);
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.on('data', (chunk) => to.write(chunk)).on('error', () => {});
      from.once('close', () => sockets.delete(from) && (isCut || to.destroy()));
      if (isCut) from.pause();
    }
  });
  return {
    url: `postgresql://${url.username}@127.0.0.1:${await listening(server)}${url.pathname}`,
    cut() {
      isCut = true;
      for (const socket of sockets) socket.pause();
    },
    /** Connections that lived through the cut are lost, as when a router forgets them. */
    heal() {
      isCut = false;
      for (const socket of sockets) socket.destroy();
    },
    close() {
      server.close();
      this.heal();
    },
  };
}

/** Two replicas that start at the same moment on one new database, behind a balancer. */
export async function startCluster({ config, databaseUrl, env } = {}) {
  databaseUrl ??= await createDatabase();
  const keys = Object.fromEntries(
    ['MASTER', 'SIGNING'].map((name) => [`GATEHOUSE_${name}_KEY`, randomBytes(32).toString('base64')]),
  );
  const adminToken = randomBytes(24).toString('hex');
  const cables = await Promise.all([0, 1].map(() => startCable(databaseUrl)));
  const replicas = [];
  const balancer = await startBalancer(() => replicas.map(({ url }) => url));
  const starts = await Promise.allSettled(
    cables.map(({ url }) =>
      startGateway({
        config: { publicUrl: balancer.url, ...config },
        embedded: true,
        env: { ...keys, ...env, DATABASE_URL: url, GATEHOUSE_ADMIN_TOKEN: adminToken },
      }),
    ),
  );
  replicas.push(...starts.flatMap(({ value }) => value ?? []));
  const clients = [];
  const cluster = {
    url: balancer.url,
    replicas,
    cables,
    databaseUrl,
    adminToken,
    /** A user who lives on the replica `home`. */
    async userAt(home, name, details) {
      const token = await replicas[home].token(name, details);
      await (await connect(`${replicas[home].url}/mcp`, { token })).close();
      return token;
    },
    async connect(token, options = {}) {
      clients.push(await connect(`${balancer.url}${options.path ?? '/mcp'}`, { token, ...options }));
      return clients.at(-1);
    },
    async dispose() {
      await Promise.allSettled(clients.map((client) => client.close()));
      await Promise.all(replicas.map((replica) => replica.dispose()));
      for (const part of [balancer, ...cables]) part.close();
    },
  };
  const failed = starts.find(({ reason }) => reason);
  if (!failed) return cluster;
  await cluster.dispose();
  throw failed.reason;
}
