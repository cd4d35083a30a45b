import { toolsOf } from './agents.ts';
import { type Flags, jsonFlag } from './flags.ts';
import { emit, print } from './output.ts';
import { type Permissions, permissionsOf } from './permissions.ts';
import { type Script, since } from './script.ts';
import {
  type Call,
  type Conversation,
  conversationFile,
  newCallFile,
  newConversation,
  readJson,
  statePath,
  writeJson,
} from './state.ts';

export interface Result {
  status?: 'SUCCESS' | 'ERROR';
  response?: string;
  error?: string;
  structured_output?: unknown;
  finished_reason?: string;
}

const PROMPT_LIMIT_BYTES = 191_986;
const INVISIBLE = /[^\P{Cc}\t\n\r]|[\p{Cf}\p{Co}\p{Cn}]/gu;
const TOKENS_PER_RESPONSE = { input: 1000, output: 50 };

/** One process's view of a conversation, and the stream that it prints. */
export class Session {
  readonly flags: Flags;
  readonly script: Script;
  readonly permissions: Permissions;
  readonly schema?: Record<string, unknown>;
  /** Of the custom agent, if one was chosen. */
  readonly tools?: string[];
  readonly conversation: Conversation;
  #call?: { file: string; record: Call };
  #announced = false;

  constructor(flags: Flags, script: Script) {
    this.flags = flags;
    this.script = script;
    this.permissions = permissionsOf(flags, script);
    this.schema = jsonFlag(flags, 'json-schema');
    this.tools = toolsOf(flags);
    const asked = script.forgetful ? undefined : flags.conversation;
    this.conversation = (asked && readJson<Conversation>(conversationFile(asked))) || newConversation();
  }

  get lostConversation(): boolean {
    return this.flags.conversation !== undefined && this.flags.conversation !== this.conversation.id;
  }

  hasTool(name: string): boolean {
    if (this.tools) return this.tools.includes(name === 'read_file' ? 'view_file' : name);
    // The default agent has lost the tool that reads a page.
    return name !== 'read_url_content' || !this.since('1.4.12');
  }

  since(release: string): boolean {
    return since(this.script, release);
  }

  receive(text: string): void {
    const prompt = Buffer.from(text.replace(INVISIBLE, '')).subarray(0, PROMPT_LIMIT_BYTES).toString();
    const { conversation, flags, schema } = this;
    conversation.prompts.push(prompt);
    const launch = { argv: process.argv.slice(2), cwd: process.cwd(), env: process.env };
    const record = {
      ...launch,
      prompt,
      conversation: conversation.id,
      model: flags.model,
      schema,
      tools: this.tools,
      settings: readJson<Call['settings']>(statePath('settings.json')),
      saw: [],
    };
    this.#call = { file: newCallFile(), record };
    this.save();
  }

  note(seen: Call['saw'][number]): void {
    this.#call?.record.saw.push(seen);
    this.save();
  }

  save(): void {
    writeJson(conversationFile(this.conversation.id), this.conversation);
    if (this.#call) writeJson(this.#call.file, this.#call.record);
  }

  announce(): void {
    if (this.#announced) return;
    this.#announced = true;
    if (this.lostConversation) print('stderr', `warning: conversation "${this.flags.conversation}" not found\n`);
    const init = {
      model: this.flags.model,
      agent: this.flags.agent,
      cwd: process.cwd(),
      tools: ['run_command', 'view_file', 'write_to_file', 'replace_file_content', 'search_web', 'generate_image'],
      permission_mode: this.permissions.mode,
      json_schema: this.schema,
    };
    this.#stream({ event: 'init', conversation_id: this.conversation.id, init });
  }

  /** Opens a step, and gives the function that reports on it. */
  step(step_type: string): (state: 'ACTIVE' | 'DONE' | 'ERROR', fields?: object) => void {
    const step = { conversation_id: this.conversation.id, step_index: this.conversation.steps++, step_type };
    return (state, fields) => this.#stream({ event: 'step_update', step_update: { ...step, state, ...fields } });
  }

  /** One reply of the model. It has no text when the model only calls a tool. */
  respond(text = ''): void {
    const report = this.step('agent_response');
    const { tokens } = this.conversation;
    tokens.input += TOKENS_PER_RESPONSE.input;
    tokens.output += TOKENS_PER_RESPONSE.output;
    const half = Math.floor(text.length / 2);
    if (half > 0) report('ACTIVE', { text_delta: text.slice(0, half) });
    report('DONE', { text_delta: text.slice(half) || undefined, usage: usageOf(TOKENS_PER_RESPONSE) });
  }

  finish(fields: Result): void {
    const { id, prompts, tokens, denied, error } = this.conversation;
    const result = {
      conversation_id: this.#announced ? id : '',
      status: error ? 'ERROR' : 'SUCCESS',
      response: '',
      error,
      duration_seconds: process.uptime(),
      num_turns: this.#announced ? prompts.length : 0,
      json_schema: this.schema,
      usage: usageOf(tokens),
      denied_actions: denied.length > 0 ? denied.map((action) => ({ action, display_name: action })) : undefined,
      ...fields,
      finished_reason: this.since('1.4.11') ? fields.finished_reason : undefined,
    };
    this.save();
    printResult(this.flags, result);
  }

  #stream(event: object): void {
    if (this.flags['output-format'] === 'stream-json') emit(event);
  }
}

export function printResult({ 'output-format': format }: Flags, result: { response: string }): void {
  if (format === 'stream-json') emit({ event: 'result', result });
  else if (format === 'json') emit(result);
  else print('stdout', result.response);
}

function usageOf({ input, output }: Conversation['tokens']): object {
  const total_tokens = input + output;
  return { input_tokens: input, output_tokens: output, thinking_tokens: 0, cache_read_tokens: 0, total_tokens };
}
