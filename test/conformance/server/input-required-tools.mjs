// Tools for the multi round-trip scenarios (SEP-2322).
import { CLIENT_CAPABILITIES_META_KEY, inputRequired } from '@modelcontextprotocol/server';
import { textResult } from './content.mjs';
import { answersTo, ask, fieldOf, oneField, rootUris, sample, sampledText } from './questions.mjs';
import { registerTool } from './register-tool.mjs';

const NAME = oneField('What is your name?', 'name');
const GREETING = sample('Generate a greeting', 50);
const ROOTS = inputRequired.listRoots();
const QUESTION_BY_CAPABILITY = { elicitation: NAME, sampling: GREETING, roots: ROOTS };

export function registerInputRequiredTools(server, stateCodec) {
  const register = (suffix, description, handler) =>
    registerTool(server, `test_input_required_result_${suffix}`, { description }, (_args, ctx) =>
      handler(ctx),
    );

  register('elicitation', 'Asks for a name.', greetByName);
  register('sampling', "Asks the client's model a question.", askForCapital);
  register('list_roots', "Asks for the client's roots.", listRoots);
  register('capabilities', 'Asks only what the client can answer.', (ctx) => askWhatIsSupported(server, ctx));
  register('request_state', 'Needs its state sent back.', (ctx) => confirm(stateCodec, ctx));
  register('tampered_state', 'Refuses state that was altered.', (ctx) => confirm(stateCodec, ctx));
  register('multiple_inputs', 'Asks three things at once.', (ctx) => askThreeThings(stateCodec, ctx));
  register('multi_round', 'Asks two things, one after the other.', (ctx) => askInTurn(stateCodec, ctx));
}

function greetByName(ctx) {
  return ask({ user_name: NAME }, ctx, (answers) =>
    textResult(`Hello, ${fieldOf(answers.user_name, 'name')}!`),
  );
}

function askForCapital(ctx) {
  return ask({ capital_question: sample('What is the capital of France?') }, ctx, (answers) =>
    textResult(sampledText(answers.capital_question)),
  );
}

function listRoots(ctx) {
  return ask({ client_roots: ROOTS }, ctx, (answers) =>
    textResult(`Roots: ${rootUris(answers.client_roots)}`),
  );
}

function askWhatIsSupported(server, ctx) {
  const declared =
    ctx.mcpReq.envelope?.[CLIENT_CAPABILITIES_META_KEY] ?? server.server.getClientCapabilities() ?? {};
  const supported = Object.entries(QUESTION_BY_CAPABILITY).filter(([capability]) => declared[capability]);
  return ask(Object.fromEntries(supported), ctx, (answers) =>
    textResult(`Answered: ${Object.keys(answers).join(', ') || 'nothing'}`),
  );
}

function confirm(stateCodec, ctx) {
  const questions = { confirm: oneField('Please confirm', 'ok', 'boolean') };
  return askWithState(stateCodec, { step: 'confirm' }, questions, ctx, (answers) =>
    textResult(`state-ok, confirmed: ${fieldOf(answers.confirm, 'ok')}`),
  );
}

function askThreeThings(stateCodec, ctx) {
  const questions = { user_name: NAME, greeting: GREETING, client_roots: ROOTS };
  return askWithState(stateCodec, { step: 'three' }, questions, ctx, (answers) =>
    textResult(
      `${sampledText(answers.greeting)} ${fieldOf(answers.user_name, 'name')}, in ${rootUris(answers.client_roots)}`,
    ),
  );
}

/** The first answer reaches the last round only inside the state. */
function askInTurn(stateCodec, ctx) {
  const askColor = (name) =>
    askWithState(
      stateCodec,
      { step: 'color', name },
      { step2: oneField('Step 2: What is your favorite color?', 'color') },
      ctx,
      (answers) => textResult(`${name} likes ${fieldOf(answers.step2, 'color')}`),
    );

  const state = ctx.mcpReq.requestState();
  if (state?.step === 'color') return askColor(state.name);
  const questions = { step1: oneField('Step 1: What is your name?', 'name') };
  return askWithState(stateCodec, { step: 'name' }, questions, ctx, (answers) =>
    askColor(fieldOf(answers.step1, 'name')),
  );
}

/** Answers count only beside the state that asked for them, so a relay that loses the state never finishes. */
async function askWithState(stateCodec, state, questions, ctx, finish) {
  const answers = ctx.mcpReq.requestState()?.step === state.step ? answersTo(questions, ctx) : undefined;
  if (answers) return finish(answers);
  return inputRequired({ inputRequests: questions, requestState: await stateCodec.mint(state) });
}
