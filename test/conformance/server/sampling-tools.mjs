// Tools that ask the client's model and report what it said.
import { z } from 'zod';
import { textResult } from './content.mjs';
import { ask, sample, sampledText } from './questions.mjs';
import { registerTool } from './register-tool.mjs';

export function registerSamplingTools(server) {
  registerTool(
    server,
    'test_sampling',
    { description: "Sends a prompt to the client's model.", inputSchema: z.object({ prompt: z.string() }) },
    ({ prompt }, ctx) => askModel(prompt, ctx),
  );
  // The SDK refuses the question with -32021 when a modern client has not declared sampling.
  registerTool(
    server,
    'test_missing_capability',
    { description: 'Needs the sampling capability.' },
    (_args, ctx) => askModel('Say hello', ctx),
  );
}

function askModel(prompt, ctx) {
  return ask({ reply: sample(prompt) }, ctx, ({ reply }) =>
    textResult(`LLM response: ${sampledText(reply)}`),
  );
}
