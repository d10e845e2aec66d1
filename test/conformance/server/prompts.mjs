import { completable } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { embedded, image, text, userMessages } from './content.mjs';
import { ask, fieldOf, oneField } from './questions.mjs';

const SUGGESTIONS = ['paris', 'park', 'party', 'test', 'testing'];

const TWO_ARGUMENTS = z.object({
  arg1: completable(z.string().describe('First test argument'), (typed) =>
    SUGGESTIONS.filter((suggestion) => suggestion.startsWith(typed)),
  ),
  arg2: z.string().describe('Second test argument'),
});

export function registerPrompts(server) {
  server.registerPrompt('test_simple_prompt', { description: 'One line of text.' }, () =>
    userMessages(text('This is a simple prompt for testing.')),
  );
  server.registerPrompt(
    'test_prompt_with_arguments',
    { description: 'Repeats its two arguments.', argsSchema: TWO_ARGUMENTS },
    ({ arg1, arg2 }) => userMessages(text(`Prompt with arguments: arg1='${arg1}', arg2='${arg2}'`)),
  );
  server.registerPrompt(
    'test_prompt_with_embedded_resource',
    {
      description: 'Embeds a resource under the given URI.',
      argsSchema: z.object({ resourceUri: z.string() }),
    },
    ({ resourceUri }) =>
      userMessages(
        embedded(resourceUri, 'text/plain', 'Embedded resource content for testing.'),
        text('Please process the embedded resource above.'),
      ),
  );
  server.registerPrompt('test_prompt_with_image', { description: 'An image and a line about it.' }, () =>
    userMessages(image, text('Please analyze the image above.')),
  );
  server.registerPrompt(
    'test_input_required_result_prompt',
    { description: 'Asks for its context first.' },
    (ctx) =>
      ask({ user_context: oneField('What context should the prompt use?', 'context') }, ctx, (answers) =>
        userMessages(text(`Context: ${fieldOf(answers.user_context, 'context')}`)),
      ),
  );
}
