import { request } from 'node:http';
import OpenAI from 'openai';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Exit, Failure } from '../../../base/outcome.ts';
import { NO_USAGE } from '../../../src/agy/index.ts';
import { BODY_LIMIT_BYTES, type Completion, serveChat } from '../../../src/tasks/graphify/server.ts';

async function serve() {
  const usage = { ...NO_USAGE, input_tokens: 3, output_tokens: 2, total_tokens: 5 };
  const complete = vi.fn(async (): Promise<Completion> => ({ text: 'Hello', finish_reason: 'stop', usage }));
  const server = await serveChat(complete);
  onTestFinished(server.close);
  const client = (apiKey = server.key) => new OpenAI({ baseURL: server.url, apiKey, maxRetries: 0 });
  const chat = (content = 'Hi', apiKey?: string) =>
    client(apiKey).chat.completions.create({
      model: 'agy',
      messages: [{ role: 'user', content: [{ type: 'text', text: content }] }],
    });
  const post = (headers: object, body: string) =>
    new Promise((resolve, reject) => {
      const options = { method: 'POST', headers: { authorization: `Bearer ${server.key}`, ...headers } };
      request(`${server.url}/chat/completions`, options, (response) => resolve(response.resume().statusCode))
        .on('error', reject)
        .end(body);
    });
  return { complete, client, chat, post };
}

test('the official client gets completions, models and errors', async () => {
  const { complete, client, chat } = await serve();
  expect(await chat()).toMatchObject({
    choices: [{ message: { content: 'Hello' }, finish_reason: 'stop' }],
    usage: { prompt_tokens: 3, completion_tokens: 2 },
  });
  expect(complete).toHaveBeenCalledWith([{ role: 'user', content: 'Hi' }]);
  expect((await client().models.list()).data).toMatchObject([{ id: 'agy' }]);
  complete.mockRejectedValue(new Failure(Exit.quota, { code: 'quota_exhausted', message: 'Used up.' }));
  await expect(chat()).rejects.toMatchObject({ status: 429, code: 'quota_exhausted' });
});

test('a wrong key, Host, size or body never reaches the model', async () => {
  const { complete, chat, post } = await serve();
  const messages = [{ role: 'user', content: 'Hi' }];
  await expect(chat('Hi', 'wrong')).rejects.toBeInstanceOf(OpenAI.AuthenticationError);
  await expect(chat('a'.repeat(2 * BODY_LIMIT_BYTES))).rejects.toMatchObject({ status: 413 });
  expect(await post({ host: 'example.invalid' }, JSON.stringify({ messages }))).toBe(403);
  expect(await post({}, JSON.stringify({ messages, stream: true }))).toBe(400);
  expect(await post({}, '{')).toBe(400);
  expect(complete).not.toHaveBeenCalled();
});
