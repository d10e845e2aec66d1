import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { createServer as createTlsServer } from 'node:tls';
import { jsonLines } from './harness.js';

// Local stand-ins for the services that take events. `state` is up, down or, for HTTP, silent.

export const HEC_TOKEN = '0e6f3a52-test-hec-token';

/** Each reads a request as its service's documentation says, and throws where that service would refuse it. */
const SERVICES = {
  '/hook': (_headers, body) => jsonLines(body),
  '/checkpoints': (_headers, body) => [body],
  '/services/collector/event'({ authorization }, body) {
    if (authorization !== `Splunk ${HEC_TOKEN}`) throw new Error('Invalid token');
    return jsonLines(body).map(({ time, event }) => {
      if (!event || Math.abs(time - Date.now() / 1000) > 3600) throw new Error('Invalid data format');
      return event;
    });
  },
  '/v1/logs'(headers, body) {
    if (headers['content-type'] !== 'application/json') throw new Error('Unsupported media type');
    const records = JSON.parse(body).resourceLogs.flatMap(({ scopeLogs }) =>
      scopeLogs.flatMap(({ logRecords }) => logRecords),
    );
    return records.map(({ timeUnixNano, severityNumber, body: { stringValue } }) => {
      if (!/^\d{19}$/.test(timeUnixNano) || !Number.isInteger(severityNumber)) throw new Error('Bad data');
      return JSON.parse(stringValue);
    });
  },
};

async function listening(receiver, server, scheme) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections?.();
  return Object.assign(receiver, { url: `${scheme}://127.0.0.1:${server.address().port}`, close });
}

export function httpReceiver() {
  const receiver = {
    state: 'up',
    received: Object.fromEntries(Object.keys(SERVICES).map((path) => [path, []])),
    held: 0,
    otlpAnswer: {},
  };
  const serve = async (request, response) => {
    const body = await text(request);
    if (receiver.state === 'silent') {
      receiver.held++;
      return;
    }
    if (receiver.state === 'up')
      receiver.received[request.url].push(...SERVICES[request.url](request.headers, body));
    response
      .writeHead(receiver.state === 'up' ? 200 : 503)
      .end(JSON.stringify(request.url === '/v1/logs' ? receiver.otlpAnswer : {}));
  };
  const server = createHttpServer(
    (request, response) => void serve(request, response).catch(() => response.writeHead(400).end()),
  );
  return listening(receiver, server, 'http');
}

/** RFC 5424 messages, each after its length in bytes. While down, it drops a connection with its bytes unread. */
export function syslogReceiver(tls) {
  const receiver = { state: 'up', lines: [] };
  const accept = (socket) => {
    let rest = Buffer.alloc(0);
    socket.on('error', () => {});
    socket.on('data', (chunk) => {
      if (receiver.state !== 'up') return void socket.resetAndDestroy();
      rest = Buffer.concat([rest, chunk]);
      for (let space; (space = rest.indexOf(' ')) > 0;) {
        const end = space + 1 + Number(rest.subarray(0, space).toString());
        if (!(end <= rest.length)) return;
        receiver.lines.push(rest.subarray(space + 1, end).toString());
        rest = rest.subarray(end);
      }
    });
  };
  return listening(receiver, tls ? createTlsServer(tls, accept) : createServer(accept), tls ? 'tls' : 'tcp');
}
