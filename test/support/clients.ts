import * as v2 from '@modelcontextprotocol/client';
import { StdioClientTransport as V2Stdio } from '@modelcontextprotocol/client/stdio';
import { Client as V1Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StdioClientTransport as V1Stdio } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import * as v1Types from '@modelcontextprotocol/sdk/types.js';

const INFO = { name: 'test-client', version: '1.0.0' };

/**
 * Connects one of the official SDK's clients. `kind` is v1, v1-sse, v2 (legacy era) or modern.
 * `target` is a URL, or `{command, args, env}` for stdio. Each handler that is given declares its capability.
 * What the server sends unasked is collected in `client.notifications`.
 */
export async function connect(target, { token, kind = 'v1', elicit, sample, roots, urls = false } = {}) {
  const capabilities = {
    ...(elicit && { elicitation: urls ? { form: {}, url: {} } : { form: {} } }),
    ...(sample && { sampling: {} }),
    ...(roots && { roots: { listChanged: true } }),
  };
  const isV1 = kind.startsWith('v1');
  const negotiation = kind === 'modern' ? { versionNegotiation: { mode: 'auto' } } : {};
  const client = isV1
    ? new V1Client(INFO, { capabilities })
    : new v2.Client(INFO, { capabilities, ...negotiation });

  for (const [method, schema, handler] of [
    ['elicitation/create', v1Types.ElicitRequestSchema, elicit],
    ['sampling/createMessage', v1Types.CreateMessageRequestSchema, sample],
    ['roots/list', v1Types.ListRootsRequestSchema, roots],
  ]) {
    if (handler) client.setRequestHandler(isV1 ? schema : method, ({ params }) => handler(params));
  }
  client.notifications = [];
  client.fallbackNotificationHandler = async (notification) => void client.notifications.push(notification);
  client.call = (name, args = {}, options) =>
    isV1
      ? client.callTool({ name, arguments: args }, undefined, options)
      : client.callTool({ name, arguments: args }, options);

  await client.connect(transportFor(target, kind, token));
  return client;
}

function transportFor(target, kind, token) {
  if (typeof target !== 'string')
    return new (kind === 'v1' ? V1Stdio : V2Stdio)({ ...target, stderr: 'ignore' });
  const Transport =
    { v1: StreamableHTTPClientTransport, 'v1-sse': SSEClientTransport }[kind] ??
    v2.StreamableHTTPClientTransport;
  return new Transport(new URL(target), {
    requestInit: { headers: token ? { authorization: `Bearer ${token}` } : {} },
  });
}

export function textOf(result) {
  return result.content.map(({ text }) => text ?? '').join('');
}

/** The exposed names of one server's tools. */
export async function toolsOf(client, server) {
  const { tools } = await client.listTools();
  return tools.map(({ name }) => name).filter((name) => name.startsWith(`${server}__`));
}

/** What a fixture server says of its own process. */
export async function whoami(client, server) {
  return JSON.parse(textOf(await client.call(`${server}__whoami`)));
}

export const ACCEPT = { action: 'accept', content: {} };
export const DECLINE = { action: 'decline' };
