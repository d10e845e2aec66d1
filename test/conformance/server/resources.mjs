import { ResourceTemplate } from '@modelcontextprotocol/server';
import { PNG_BASE64 } from './content.mjs';

const FIXED_RESOURCES = [
  {
    name: 'static-text',
    description: 'One line of text.',
    mimeType: 'text/plain',
    body: { text: 'This is the content of the static text resource.' },
  },
  { name: 'static-binary', description: 'A PNG image.', mimeType: 'image/png', body: { blob: PNG_BASE64 } },
  {
    name: 'watched-resource',
    description: 'A resource to subscribe to.',
    mimeType: 'text/plain',
    body: { text: 'This resource can be watched.' },
  },
];

export function registerResources(server) {
  for (const { name, description, mimeType, body } of FIXED_RESOURCES) {
    const uri = `test://${name}`;
    server.registerResource(name, uri, { description, mimeType }, () => ({
      contents: [{ uri, mimeType, ...body }],
    }));
  }
  server.registerResource(
    'data-by-id',
    new ResourceTemplate('test://template/{id}/data', { list: undefined }),
    { description: 'A JSON record for any id.', mimeType: 'application/json' },
    readRecord,
  );

  // No resource ever changes, so there is nothing to remember about a subscriber.
  server.server.setRequestHandler('resources/subscribe', () => ({}));
  server.server.setRequestHandler('resources/unsubscribe', () => ({}));
}

function readRecord(uri, { id }) {
  const record = { id, templateTest: true, data: `Data for ID: ${id}` };
  return { contents: [{ uri: uri.href, mimeType: 'application/json', text: JSON.stringify(record) }] };
}
