import { expect, test } from 'vitest';
import { classify } from '../../src/agy/classify.ts';
import { Digest } from '../../src/agy/stream/digest.ts';
import { parseEvent } from '../../src/agy/stream/events.ts';
import { codes } from '../support/cli.ts';

const step = (step_type: string, more = {}) => ({
  event: 'step_update',
  step_update: { state: 'DONE', step_type, ...more },
});
const result = (fields = {}) => ({ event: 'result', result: { status: 'SUCCESS', response: 'Done.', ...fields } });

function judge(events: object[], stderr = '', exitCode = 0) {
  const digest = new Digest(events.flatMap((event) => parseEvent(JSON.stringify(event)) ?? []));
  return codes(classify(digest, stderr, exitCode)).join() || 'passed';
}

test.each([
  'I added a test for "Individual quota reached" and RESOURCE_EXHAUSTED.',
  `The wrapper now detects "This request was blocked by Gemini's filters." in a response.`,
  'Your previous response was blocked by content safety filters',
  '[agy] print timeout after 3s with turn in progress',
  'Error: authentication required.',
])('the model may say: %s', (response) => {
  expect(judge([step('agent_response', { text_delta: response }), result({ response })])).toBe('passed');
});

test('the filter notice is found after earlier text in the same turn', () => {
  const notice = "This request was blocked by Gemini's filters.";
  const events = [
    step('agent_response', { step_index: 1, text_delta: 'Looking.' }),
    step('agent_response', { step_index: 3, text_delta: notice }),
    result({ response: `Looking.${notice}` }),
  ];
  expect(judge(events)).toBe('content_filtered');
});

test('a retry that succeeded is no failure, and does not explain a later one', () => {
  const retry = 'retrying after Error 429';
  expect(judge([step('error_message'), step('agent_response'), result()], retry)).toBe('passed');
  expect(judge([result({ status: 'ERROR', error: 'Error 503' })], retry, 3)).toBe('service_unavailable');
});

test('an error in a resumed conversation is stale only when this turn ended in an answer', () => {
  const failed = result({ status: 'ERROR', error: 'Error 400', num_turns: 2 });
  expect(judge([step('agent_response'), failed])).toBe('passed');
  expect(judge([step('agent_response'), step('error_message'), failed])).toBe('agy_failed');
  expect(judge([step('agent_response', { state: 'ACTIVE' }), failed])).toBe('agy_failed');
  expect(judge([step('agent_response'), failed], 'AGY_ERROR: {}')).toBe('agy_failed');
  expect(judge([step('agent_response'), failed], '', 3)).toBe('agy_failed');
  expect(judge([step('agent_response'), result({ status: 'ERROR', num_turns: 1 })])).toBe('agy_failed');
});

test.each([
  [{ status: 'WAITING' }, 'agy_failed'],
  [{ finished_reason: 'something_new' }, 'agy_failed'],
  [{ finished_reason: 'print_timeout' }, 'timed_out'],
  [{ denied_actions: [{ action: 'mcp' }] }, 'permission_denied'],
  [{ denied_actions: 'command' }, 'unreadable_output'],
  [{ response: ' \n', structured_output: null }, 'empty_response'],
  [{ response: '', structured_output: {} }, 'passed'],
  [{ usage: 'lots', new_field: 1 }, 'passed'],
])('a result with %j is %s', (fields, expected) => {
  expect(judge([result(fields)])).toBe(expected);
});

test('a good result does not excuse a bad exit or a second result', () => {
  expect(judge([result()], '', 137)).toBe('agy_failed');
  expect(judge([result(), result()])).toBe('extra_results');
});
