// Tools whose input schema is the thing under test.
import { fromJsonSchema } from '@modelcontextprotocol/server';
import { textResult } from './content.mjs';
import { registerTool } from './register-tool.mjs';

const STRING = { type: 'string' };

/** The keywords that SEP-1613 and SEP-2106 expect to survive listing. */
const CONTACT = fromJsonSchema({
  $schema: 'https://json-schema.org/draft/2020-12/schema',
  type: 'object',
  $defs: { address: { $anchor: 'addressDef', type: 'object', properties: { street: STRING, city: STRING } } },
  properties: {
    name: STRING,
    address: { $ref: '#/$defs/address' },
    contactMethod: { type: 'string', enum: ['phone', 'email'] },
    phone: STRING,
    email: STRING,
  },
  allOf: [{ anyOf: [{ required: ['phone'] }, { required: ['email'] }] }],
  if: { properties: { contactMethod: { const: 'phone' } }, required: ['contactMethod'] },
  // oxlint-disable-next-line unicorn/no-thenable -- a JSON Schema keyword
  then: { required: ['phone'] },
  else: { required: ['email'] },
  additionalProperties: false,
});

const REGION = fromJsonSchema({
  type: 'object',
  properties: { region: { type: 'string', 'x-mcp-header': 'Region' } },
  required: ['region'],
});

export function registerSchemaTools(server) {
  registerTool(
    server,
    'json_schema_2020_12_tool',
    { description: 'Echoes a contact described with JSON Schema 2020-12 keywords.', inputSchema: CONTACT },
    (contact) => textResult(JSON.stringify(contact)),
  );
  registerTool(
    server,
    'test_header_parameter',
    { description: 'Echoes an argument that also travels as an HTTP header.', inputSchema: REGION },
    ({ region }) => textResult(`Region: ${region}`),
  );
}
