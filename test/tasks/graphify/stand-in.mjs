#!/usr/bin/env node
// Stands in for graphify: it sends the two requests that graphify's source shows, and logs how it was called.
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const { OLLAMA_BASE_URL, OLLAMA_API_KEY, OLLAMA_MODEL, STAND_IN_LOG, STAND_IN_FAULT } = process.env;
const [command, root] = process.argv.slice(2);
const file = `${root}/graphify-out/graph.json`;
appendFileSync(STAND_IN_LOG, `${JSON.stringify({ argv: process.argv.slice(2), env: process.env })}\n`);
while (existsSync(`${STAND_IN_LOG}.hold`)) await sleep(20);
if (STAND_IN_FAULT === 'crash') throw new Error('No module named openai');
if (STAND_IN_FAULT === 'idle') process.exit(0);

async function chat(messages, extras) {
  const response = await fetch(`${OLLAMA_BASE_URL}/chat/completions`, {
    method: 'POST',
    headers: { authorization: `Bearer ${OLLAMA_API_KEY}`, 'content-type': 'application/json' },
    body: JSON.stringify({ model: OLLAMA_MODEL, messages, max_completion_tokens: 16384, temperature: 0, ...extras }),
  });
  return (await response.json()).choices?.[0];
}

/** Halves a batch on `length`, and carries on without one that fails. */
async function extract(text) {
  const content = `<untrusted_source path="notes.md" sha256="0">\n${text}\n</untrusted_source>`;
  const choice = await chat(
    [
      { role: 'system', content: 'Extract a graph as JSON.' },
      { role: 'user', content },
    ],
    { stream: false, options: { num_ctx: 32768 }, keep_alive: '30m' },
  );
  if (choice?.finish_reason !== 'length') return choice ? JSON.parse(choice.message.content).nodes : [];
  return [...(await extract(text.slice(0, text.length / 2))), ...(await extract(text.slice(text.length / 2)))];
}

if (command === 'extract') {
  const nodes = [{ id: 'code' }, ...(await extract(readFileSync(`${root}/notes.md`, 'utf8')))];
  mkdirSync(`${root}/graphify-out`, { recursive: true });
  writeFileSync(file, JSON.stringify({ nodes, links: [] }));
} else {
  const choice = await chat([{ role: 'user', content: 'Name these communities.\n0: code' }]);
  writeFileSync(`${root}/graphify-out/labels.json`, choice.message.content);
}
