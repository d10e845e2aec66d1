// Tools that show the client a form and report what came back.
import { z } from 'zod';
import { textResult } from './content.mjs';
import { ask, form } from './questions.mjs';
import { registerTool } from './register-tool.mjs';

const ACCOUNT_FIELDS = {
  username: { type: 'string', description: "User's response" },
  email: { type: 'string', description: "User's email address" },
};

/** SEP-1034: a default for each primitive type. */
const FIELDS_WITH_DEFAULTS = {
  name: { type: 'string', default: 'John Doe' },
  age: { type: 'integer', default: 30 },
  score: { type: 'number', default: 95.5 },
  status: { type: 'string', enum: ['active', 'inactive', 'pending'], default: 'active' },
  verified: { type: 'boolean', default: true },
};

const UNTITLED = { type: 'string', enum: ['option1', 'option2', 'option3'] };
const TITLED = ['First', 'Second', 'Third'].map((title, index) => ({ const: `value${index + 1}`, title }));

/** SEP-1330: the five ways to offer a choice. */
const CHOICE_FIELDS = {
  untitledSingle: UNTITLED,
  titledSingle: { type: 'string', oneOf: TITLED },
  legacyEnum: {
    type: 'string',
    enum: ['opt1', 'opt2', 'opt3'],
    enumNames: ['Option One', 'Option Two', 'Option Three'],
  },
  untitledMulti: { type: 'array', items: UNTITLED },
  titledMulti: { type: 'array', items: { anyOf: TITLED } },
};

export function registerElicitationTools(server) {
  registerTool(
    server,
    'test_elicitation',
    {
      description: 'Asks for a user name and an email address.',
      inputSchema: z.object({ message: z.string() }),
    },
    ({ message }, ctx) => showForm(form(message, ACCOUNT_FIELDS, ['username', 'email']), ctx),
  );
  registerTool(
    server,
    'test_elicitation_sep1034_defaults',
    { description: 'Shows a form with defaults.' },
    (_args, ctx) => showForm(form('Check these details', FIELDS_WITH_DEFAULTS), ctx),
  );
  registerTool(
    server,
    'test_elicitation_sep1330_enums',
    { description: 'Shows a form with choices.' },
    (_args, ctx) => showForm(form('Make your choices', CHOICE_FIELDS), ctx),
  );
  registerTool(server, 'test_streaming_elicitation', { description: 'Asks for a note.' }, (_args, ctx) =>
    showForm(form('Leave a note', { note: { type: 'string' } }), ctx),
  );
}

function showForm(question, ctx) {
  return ask({ form: question }, ctx, ({ form: { action, content } }) =>
    textResult(`Elicitation completed: action=${action}, content=${JSON.stringify(content ?? {})}`),
  );
}
