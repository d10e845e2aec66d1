// Questions for the client. Handlers return them as `input_required`; on a legacy connection the SDK
// turns that into real requests, so one handler serves both eras.
import { inputRequired, inputResponse } from '@modelcontextprotocol/server';
import { text, userMessages } from './content.mjs';

const ANSWER_KINDS = {
  'elicitation/create': 'elicit',
  'sampling/createMessage': 'sampling',
  'roots/list': 'roots',
};

export function form(message, properties, required) {
  return inputRequired.elicit({ message, requestedSchema: { type: 'object', properties, required } });
}

export function oneField(message, name, type = 'string') {
  return form(message, { [name]: { type } }, [name]);
}

export function sample(prompt, maxTokens = 100) {
  return inputRequired.createMessage({ ...userMessages(text(prompt)), maxTokens });
}

/** The answers by key, or undefined while any is missing or of the wrong kind. Other keys are ignored. */
export function answersTo(questions, ctx) {
  const answers = {};
  for (const [key, question] of Object.entries(questions)) {
    answers[key] = inputResponse(ctx.mcpReq.inputResponses, key);
    if (answers[key].kind !== ANSWER_KINDS[question.method]) return undefined;
  }
  return answers;
}

/** Asks until every question is answered, then hands the answers to `finish`. */
export function ask(questions, ctx, finish) {
  const answers = answersTo(questions, ctx);
  return answers ? finish(answers) : inputRequired({ inputRequests: questions });
}

/** A refusal is an answer too: it shows as the action, so that nobody is asked for ever. */
export function fieldOf(answer, name) {
  return answer.action === 'accept' ? String(answer.content?.[name]) : `(${answer.action})`;
}

export function sampledText(answer) {
  return [answer.result.content]
    .flat()
    .map((block) => block.text ?? '')
    .join('');
}

export function rootUris(answer) {
  return answer.roots.map((root) => root.uri).join(', ');
}
