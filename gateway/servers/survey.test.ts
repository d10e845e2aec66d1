import { expect, test } from 'vitest';
import { UpstreamError } from '../../core/upstream/errors.js';
import { takeSurvey } from './survey.js';

/** A server that answers in these eras, and notes in `asked` each one that it is opened in. */
function speaking(eras, asked = []) {
  return async ({ era }) => {
    asked.push(era);
    if (!eras.includes(era)) throw new UpstreamError('timeout', 'did not answer');
    return { era, hello: {}, tools: { items: [{ name: 'read' }] }, prompts: { items: [] } };
  };
}

test('a server that once failed to answer in the modern era is asked in it again', async () => {
  let survey = await takeSurvey(speaking(['legacy', 'modern']));
  for (let round = 0; round < 2; round++) survey = await takeSurvey(speaking(['legacy']), survey);
  expect(survey.modern).toBeUndefined();
  expect((await takeSurvey(speaking(['legacy', 'modern']), survey)).modern?.era).toBe('modern');
});

test('an unchanged server that never spoke it is started once', async () => {
  const asked = [];
  await takeSurvey(speaking(['legacy'], asked), await takeSurvey(speaking(['legacy'])));
  expect(asked).toEqual(['legacy']);
});
