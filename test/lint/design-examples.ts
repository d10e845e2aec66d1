import { schemaOf, soundTool, soundTools } from './manifests.js';

const one = (changes) => [soundTool(changes)];
const named = (...names) => soundTools(names.length).map((tool, index) => ({ ...tool, name: names[index] }));
const taking = (properties, changes = {}) => one({ inputSchema: schemaOf(properties), ...changes });
const text = (description, more = {}) => ({ type: 'string', description, ...more });
const several = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`p${n}`, text('A part.')]));
const wordy = (sentences) => ({ description: 'Returns the total of an invoice. '.repeat(sentences) });
const referring = (target) =>
  one({ inputSchema: { ...schemaOf({ params: { $ref: '#/$defs/In~1put' } }), $defs: { 'In/put': target } } });

/** For each design rule, lists of tools that break it and lists that come close without doing so. */
export const DESIGN_EXAMPLES = {
  'large-manifest': { fail: [soundTools(10, wordy(70))], pass: [soundTools(10, wordy(35))] },
  'large-tool': {
    fail: [one(wordy(160))],
    pass: [one(wordy(100)), one({ icons: [{ src: `data:image/png;base64,${'iVBO'.repeat(5000)}` }] })],
  },
  'too-many-tools': { fail: [soundTools(21)], pass: [soundTools(20)] },
  'too-many-parameters': {
    fail: [taking(several(13))],
    pass: [taking(several(12)), taking({ address: { description: 'Where.', ...schemaOf(several(13)) } })],
  },
  'duplicate-description': {
    fail: [soundTools(2, { description: 'Invoice operations.' })],
    pass: [soundTools(2), soundTools(2, { description: undefined })],
  },
  'unbounded-list': {
    fail: [
      named('list_invoices'),
      named('crm-searchContacts'),
      named('get_all_users'),
      named('get_user_list'),
    ],
    pass: [
      named('create_list'),
      taking({ perPage: { type: 'integer' } }, { name: 'list_invoices' }),
      one({ name: 'search_docs', description: 'Returns up to 10 passages.' }),
      referring(schemaOf({ cursor: text('Where to go on.') })).map((tool) => ({
        ...tool,
        name: 'list_invoices',
      })),
    ],
  },
  'invalid-name': {
    fail: [named('get invoice'), named('a'.repeat(129)), named('获取'), named(undefined), named(7)],
    pass: [named('billing.get-Invoice_2'), named('a'.repeat(128))],
  },
  'duplicate-name': {
    fail: [named('get_user', 'get_user'), named('get_user', 'getUser')],
    pass: [named('get_user', 'get_users')],
  },
  'vague-name': {
    fail: [named('run'), named('getData'), named('tool1')],
    pass: [named('run_report'), named('echo')],
  },
  'mixed-name-styles': {
    fail: [named('get_user', 'get_team', 'getInvoice')],
    pass: [named('get_user', 'ping', 'crm-get_team')],
  },
  'missing-description': {
    fail: [one({ description: undefined }), one({ description: ' \n' }), one({ description: 7 })],
    pass: [one({ description: 'Gets.' })],
  },
  'thin-description': {
    fail: [one({ description: 'Get invoice' })],
    pass: [one({ description: '根据编号查询发票的明细' }), one({ description: undefined })],
  },
  'no-return-description': {
    fail: [one({ description: 'Looks up an invoice by its id.' })],
    pass: [one({}), one({ description: 'Looks up an invoice by its id.', outputSchema: { type: 'object' } })],
  },
  'no-failure-guidance': {
    fail: [one({ description: 'Returns the invoice with this id.' })],
    pass: [one({}), one({ description: 'Returns the invoice, or null if the id is unknown.' })],
  },
  'invalid-input-schema': {
    fail: [
      one({ inputSchema: undefined }),
      one({ inputSchema: { type: 'string' } }),
      one({ inputSchema: { type: 'object', required: ['id'] } }),
    ],
    pass: [
      one({ inputSchema: { type: 'object' } }),
      one({ inputSchema: { type: 'object', required: ['id'], allOf: [schemaOf({ id: text('An id.') })] } }),
    ],
  },
  'no-required-parameters': {
    fail: [one({ inputSchema: { type: 'object', properties: several(1) } })],
    pass: [
      one({ inputSchema: { type: 'object', properties: {} } }),
      one({ inputSchema: { type: 'object', properties: several(1), required: [] } }),
      one({
        inputSchema: {
          type: 'object',
          properties: several(2),
          anyOf: [{ required: ['p0'] }, { required: ['p1'] }],
        },
      }),
    ],
  },
  'undescribed-parameter': {
    fail: [
      taking({ id: { type: 'string' } }),
      taking({ id: true }),
      referring(schemaOf({ id: { type: 'string' } })),
    ],
    pass: [referring(text('An id.')), referring(schemaOf(several(2))), taking({ version: { const: 2 } })],
  },
  'untyped-parameter': {
    fail: [taking({ id: { description: 'An id.' } }), referring({ $ref: '#/$defs/In~1put' })],
    pass: [taking({ id: { anyOf: [{ type: 'string' }, { type: 'null' }] } }), referring(text('An id.'))],
  },
  'missing-enum': {
    fail: [
      taking({ state: text('One of: open, paid, void') }),
      taking({ state: text('Either "open" or "paid".') }),
      taking({ order: text('asc or desc') }),
      taking({
        unit: { anyOf: [{ type: 'string' }, { type: 'null' }], description: 'The unit (day, week, month)' },
      }),
      taking({ rows: { type: 'array', items: schemaOf({ state: text('Valid values: open, paid') }) } }),
    ],
    pass: [
      taking({ state: text('One of: open, paid, void', { enum: ['open', 'paid', 'void'] }) }),
      taking({ owner: text('The owner (user or organization)') }),
      taking({ city: text('A city, such as "Oslo" or "Lima"') }),
      taking({ id: text('Required for the "get" or "close" action') }),
    ],
  },
  'no-annotations': {
    fail: [
      one({ annotations: undefined }),
      one({ annotations: {} }),
      one({ annotations: { title: 'Invoice' } }),
    ],
    pass: [one({ annotations: { readOnlyHint: false } }), one({ annotations: { destructiveHint: true } })],
  },
  'unmarked-destructive': {
    fail: [
      named('delete_invoice'),
      one({ name: 'refundPayment', annotations: undefined }),
      one({ name: 'mail_send', annotations: { destructiveHint: false } }),
    ],
    pass: [
      one({ name: 'delete_invoice', annotations: { destructiveHint: true } }),
      named('get_refund', 'list_deleted'),
    ],
  },
  'contradictory-hints': {
    fail: [
      one({ annotations: { readOnlyHint: true, destructiveHint: true } }),
      one({ annotations: { readOnlyHint: 'true' } }),
    ],
    pass: [one({ annotations: { readOnlyHint: true, destructiveHint: false, openWorldHint: null } })],
  },
};
