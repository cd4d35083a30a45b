import { randomBytes, randomUUID, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import * as z from 'zod';
import { sha256 } from '../../../base/files.ts';
import { describeIssues } from '../../../base/json.ts';
import { Exit, outcomeOf } from '../../../base/outcome.ts';
import type { Usage } from '../../agy/index.ts';

export const BODY_LIMIT_BYTES = 2_000_000;
export const MODEL_NAME = 'agy';

const content = z.union([
  z.string(),
  z
    .array(z.object({ type: z.literal('text'), text: z.string() }))
    .transform((parts) => parts.map(({ text }) => text).join('\n')),
]);

const ChatRequestSchema = z.object({
  messages: z.array(z.object({ role: z.string().max(20), content })).min(1),
  stream: z.literal(false, 'Streaming is not supported').nullish(),
  tools: z.array(z.unknown()).max(0, 'Tools are not supported').nullish(),
});

export type Message = z.infer<typeof ChatRequestSchema>['messages'][number];

export interface Completion {
  text: string;
  finish_reason: 'stop' | 'length';
  usage: Usage;
}

export interface ChatServer {
  /** The base URL for a client, ending in `/v1`. */
  url: string;
  key: string;
  close(): Promise<void>;
}

type Complete = (messages: Message[]) => Promise<Completion>;
type Reply = [status: number, body: object];

/** Speaks OpenAI's chat completions on 127.0.0.1, to whoever has the key. */
export async function serveChat(complete: Complete): Promise<ChatServer> {
  const key = randomBytes(32).toString('hex');
  const server = createServer((request, response) => {
    void reply(request, key, complete)
      .catch(failure)
      .then((answer) => send(response, answer));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    key,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

async function reply(request: IncomingMessage, key: string, complete: Complete): Promise<Reply> {
  const { headers, method, url, socket } = request;
  // A web page can point its own name at this address, but cannot change the Host that it sends.
  if (headers.host !== `127.0.0.1:${socket.localPort}`) return refusal(403, 'bad_host', 'Wrong Host header.');
  if (!sameSecret(headers.authorization ?? '', `Bearer ${key}`)) return refusal(401, 'invalid_api_key', 'Wrong key.');
  if (method === 'GET' && url === '/v1/models') {
    return [200, { object: 'list', data: [{ id: MODEL_NAME, object: 'model', created: 0, owned_by: 'agy-gate' }] }];
  }
  if (method !== 'POST' || url !== '/v1/chat/completions')
    return refusal(404, 'not_found', 'Use POST /v1/chat/completions.');
  const body = await readBody(request);
  if (body === undefined) return refusal(413, 'request_too_large', `The limit is ${BODY_LIMIT_BYTES} bytes.`);
  const parsed = ChatRequestSchema.safeParse(JSON.parse(body));
  if (!parsed.success) return refusal(400, 'bad_request', describeIssues(parsed.error).slice(0, 3).join('; '));
  return [200, completionBody(await complete(parsed.data.messages))];
}

function sameSecret(given: string, wanted: string): boolean {
  return timingSafeEqual(Buffer.from(sha256(given)), Buffer.from(sha256(wanted)));
}

/** What is past the limit is dropped unread, so that a client that is still sending gets to see the refusal. */
async function readBody(request: IncomingMessage): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > BODY_LIMIT_BYTES) break;
    chunks.push(chunk);
  }
  request.resume();
  return size > BODY_LIMIT_BYTES ? undefined : new TextDecoder().decode(Buffer.concat(chunks));
}

function completionBody({ text, finish_reason, usage }: Completion): object {
  return {
    id: `chatcmpl-${randomUUID()}`,
    object: 'chat.completion',
    created: Math.floor(Date.now() / 1000),
    model: MODEL_NAME,
    choices: [{ index: 0, message: { role: 'assistant', content: text }, finish_reason }],
    usage: {
      prompt_tokens: usage.input_tokens,
      completion_tokens: usage.output_tokens,
      total_tokens: usage.total_tokens,
    },
  };
}

function failure(error: unknown): Reply {
  if (error instanceof SyntaxError) return refusal(400, 'bad_request', 'The body is not JSON.');
  const { exit, reasons } = outcomeOf(error);
  return refusal(exit === Exit.quota ? 429 : 502, reasons[0]?.code, reasons[0]?.message);
}

function refusal(status: number, code?: string, message?: string): Reply {
  return [status, { error: { type: status < 500 ? 'invalid_request_error' : 'server_error', code, message } }];
}

function send(response: ServerResponse, [status, body]: Reply): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}
