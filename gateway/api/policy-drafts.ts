import { z } from 'zod';
import { policySchema } from '../../core/model/policy.js';
import { checkDraft, checkRule } from '../policy/draft.js';
import { withRule } from '../policy/edit-rule.js';
import { readPolicy } from '../policy/text.js';
import { type ApiRoute, apiRoute, READERS } from './route.js';

/** These work on a text that the caller holds. Nothing is saved. */
export function policyDraftRoutes(): ApiRoute[] {
  return [
    apiRoute({
      method: 'POST',
      path: '/policy/check',
      summary: "List a draft's problems by line and column, or else its rules",
      access: READERS,
      body: z.strictObject({ text: z.string() }),
      handle: ({ body }) => checkDraft(body.text),
    }),
    apiRoute({
      method: 'POST',
      path: '/policy/edit',
      summary: 'Add, replace or remove one rule in a draft, keeping its comments',
      access: READERS,
      body: z.strictObject({
        text: z.string(),
        /** The rule to replace or remove. Unset: `rule` is added. */
        id: z.string().default(''),
        rule: policySchema.shape.rules.element.nullable(),
      }),
      handle({ body: { id, rule, ...draft } }) {
        const { text } = readPolicy('policy', draft.text);
        if (rule) checkRule(rule, text, id);
        return { text: withRule(text, id, rule) };
      },
    }),
  ];
}
