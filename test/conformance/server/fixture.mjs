// The server that the official MCP conformance suite expects to find, apart from any transport.
import { randomBytes } from 'node:crypto';
import { createRequestStateCodec, McpServer } from '@modelcontextprotocol/server';
import { registerElicitationTools } from './elicitation-tools.mjs';
import { registerInputRequiredTools } from './input-required-tools.mjs';
import { createToggles, registerListChanges } from './list-changes.mjs';
import { registerPrompts } from './prompts.mjs';
import { registerResources } from './resources.mjs';
import { registerSamplingTools } from './sampling-tools.mjs';
import { registerSchemaTools } from './schema-tools.mjs';
import { registerTools } from './tools.mjs';

const IDENTITY = { name: 'gatehouse-conformance-fixture', version: '1.0.0' };

export function createFixture() {
  const toggles = createToggles();
  const stateCodec = createRequestStateCodec({ key: randomBytes(32) });

  function build() {
    const server = new McpServer(IDENTITY, {
      capabilities: { logging: {}, resources: { subscribe: true } },
      requestState: { verify: (state, ctx) => stateCodec.verify(state, ctx) },
    });
    // These come first: the header scenario calls the first listed tool without arguments.
    registerTools(server);
    registerSchemaTools(server);
    registerElicitationTools(server);
    registerSamplingTools(server);
    registerInputRequiredTools(server, stateCodec);
    registerPrompts(server);
    registerResources(server);
    return { server, refreshList: registerListChanges(server, toggles) };
  }

  return {
    onListChange: (watcher) => toggles.watch(watcher),

    serverForRequest: () => build().server,

    /** A server that outlives one request has to follow list changes made by any client. */
    serverForConnection() {
      const { server, refreshList } = build();
      server.server.onclose = toggles.watch(refreshList);
      return server;
    },
  };
}
