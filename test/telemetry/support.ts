import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

export const LIST_MODULES = {
  NODE_OPTIONS: `--require ${JSON.stringify(fileURLToPath(new URL('loaded-modules.cjs', import.meta.url)))}`,
};

const plain = (attributes = []) =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));

/** An OTLP/HTTP receiver for JSON. While `isSilent` is set, it takes requests and never answers. */
export async function startCollector() {
  const collector = { bodies: [], spans: [], metrics: [], headers: [], isSilent: false };
  const take = async (request, response) => {
    const body = await text(request);
    collector.bodies.push(body);
    collector.headers.push(request.headers);
    if (collector.isSilent) return;
    const { resourceSpans = [], resourceMetrics = [] } = JSON.parse(body);
    for (const { resource, scopeSpans } of resourceSpans) {
      for (const span of scopeSpans.flatMap(({ spans }) => spans))
        collector.spans.push({
          ...span,
          attributes: plain(span.attributes),
          resource: plain(resource.attributes),
        });
    }
    collector.metrics.push(
      ...resourceMetrics.flatMap(({ scopeMetrics }) => scopeMetrics.flatMap(({ metrics }) => metrics)),
    );
    response.writeHead(200, { 'content-type': 'application/json' }).end('{}');
  };
  const server = createServer(
    (request, response) => void take(request, response).catch(() => response.destroy()),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  return Object.assign(collector, {
    url,
    env: {
      OTEL_EXPORTER_OTLP_ENDPOINT: url,
      OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
      OTEL_BSP_SCHEDULE_DELAY: '50',
    },
    close: () => server.close().closeAllConnections(),
  });
}

export function askForMetrics({ url }, token) {
  return fetch(`${url}/metrics`, { headers: token ? { authorization: `Bearer ${token}` } : {} });
}

/** `sum` adds up the series of a metric that have these labels, and is undefined where there are none. */
export async function scrape(gateway) {
  const page = await (await askForMetrics(gateway, gateway.adminToken)).text();
  const series = [...page.matchAll(/^(\w+)(?:\{(.*)\})? (\S+)$/gm)].map(([, name, labels = '', value]) => ({
    name,
    labels: Object.fromEntries([...labels.matchAll(/(\w+)="((?:[^"\\]|\\.)*)"/g)].map(([, ...pair]) => pair)),
    value: Number(value),
  }));
  const sum = (metric, wanted = {}) => {
    const found = series.filter(
      ({ name, labels }) =>
        name === metric && Object.entries(wanted).every(([key, value]) => labels[key] === value),
    );
    return found.length > 0 ? found.reduce((total, { value }) => total + value, 0) : undefined;
  };
  return { page, series, sum };
}
