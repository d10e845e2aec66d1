// Tools that answer without asking the client anything.
import { setTimeout as sleep } from 'node:timers/promises';
import { audio, embedded, image, text, textResult } from './content.mjs';
import { registerTool } from './register-tool.mjs';

/** The suite wants notifications spread over the call, not sent in one burst. */
const STEP_MS = 50;

const FIXED_ANSWERS = [
  {
    name: 'test_simple_text',
    description: 'Returns one line of text.',
    result: textResult('This is a simple text response for testing.'),
  },
  { name: 'test_image_content', description: 'Returns a PNG image.', result: { content: [image] } },
  { name: 'test_audio_content', description: 'Returns a WAV clip.', result: { content: [audio] } },
  {
    name: 'test_embedded_resource',
    description: 'Returns an embedded text resource.',
    result: {
      content: [embedded('test://embedded-resource', 'text/plain', 'This is an embedded resource content.')],
    },
  },
  {
    name: 'test_multiple_content_types',
    description: 'Returns text, an image and a resource together.',
    result: {
      content: [
        text('Multiple content types test:'),
        image,
        embedded(
          'test://mixed-content-resource',
          'application/json',
          JSON.stringify({ test: 'data', value: 123 }),
        ),
      ],
    },
  },
  {
    name: 'test_error_handling',
    description: 'Always reports a tool error.',
    result: { ...textResult('This tool intentionally returns an error for testing'), isError: true },
  },
];

export function registerTools(server) {
  for (const { name, description, result } of FIXED_ANSWERS) {
    registerTool(server, name, { description }, () => result);
  }
  registerTool(
    server,
    'test_tool_with_progress',
    { description: 'Reports progress three times.' },
    reportProgress,
  );
  registerTool(server, 'test_tool_with_logging', { description: 'Logs three messages.' }, logSteps);
  registerTool(
    server,
    'test_logging_tool',
    { description: 'Logs one message, if logs are wanted.' },
    logOnce,
  );
}

async function reportProgress(_args, ctx) {
  const progressToken = ctx.mcpReq._meta?.progressToken;
  for (const progress of [0, 50, 100]) {
    if (progressToken !== undefined) {
      await ctx.mcpReq.notify({
        method: 'notifications/progress',
        params: { progressToken, progress, total: 100 },
      });
    }
    await sleep(STEP_MS);
  }
  return textResult('Finished all three steps.');
}

async function logSteps(_args, ctx) {
  for (const message of ['Tool execution started', 'Tool processing data', 'Tool execution completed']) {
    await ctx.mcpReq.log('info', message);
    await sleep(STEP_MS);
  }
  return textResult('Logged three messages.');
}

async function logOnce(_args, ctx) {
  await ctx.mcpReq.log('info', 'The logging tool ran');
  return textResult('Offered one log message.');
}
