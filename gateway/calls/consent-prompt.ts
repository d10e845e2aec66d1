import type { Question } from '../../core/protocol/capabilities.js';
import { printable, quoted } from '../../core/text/printable.js';
import type { Approval } from '../../core/model/consent.js';
import { asObject, type JsonObject } from '../../core/json/value.js';
import { nameRules } from '../policy/decide.js';

const MAX_SHOWN_LENGTH = 4000;

export const CONFIRMATION_KEY = 'gatehouse_confirmation';

type Shown = Pick<
  Approval,
  'method' | 'server' | 'tool' | 'target' | 'argumentsText' | 'rules' | 'rememberMinutes'
>;

/** Names and arguments are escaped onto one line each, so that neither can pose as the gateway's own words. */
export function confirmationFor(approval: Shown, link: string): Question {
  const { method, server, tool, target, rememberMinutes } = approval;
  const what =
    tool === null ? `${method}${target === null ? '' : ` of ${quoted(target)}`}` : `the tool ${quoted(tool)}`;
  const text = printable(approval.argumentsText ?? '{}');
  const args =
    text.length > MAX_SHOWN_LENGTH
      ? `${text.slice(0, MAX_SHOWN_LENGTH)}… (cut off here; read the rest at ${link})`
      : text;
  const message = [
    `Gatehouse: allow ${what} on the server "${server}"?`,
    `Arguments: ${args}`,
    `You are asked because of ${nameRules(approval)}.`,
  ].join('\n');

  const remember = {
    type: 'boolean',
    title: `Allow it for ${rememberMinutes} minutes, with any arguments`,
    default: false,
  };
  const requestedSchema = { type: 'object', properties: rememberMinutes > 0 ? { remember } : {} };
  return { method: 'elicitation/create', params: { mode: 'form', message, requestedSchema } };
}

export function wantsRemembering(answer: JsonObject): boolean {
  return asObject(answer.content)?.remember === true;
}
