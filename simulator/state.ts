import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';

export interface Conversation {
  id: string;
  prompts: string[];
  /** Positions in the script's `turns`. */
  played: number[];
  steps: number;
  tokens: { input: number; output: number };
  /** For each path touched, a digest of what it first held, or null if it did not exist. */
  originals: Record<string, string | null>;
  denied: string[];
  /** agy goes on reporting an API error in later turns. */
  error?: string;
}

/** The record of one prompt, for tests to assert on. */
export interface Call {
  argv: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** As the model got it: stripped of invisible characters, and cut at agy's limit. */
  prompt: string;
  conversation: string;
  model?: string;
  /** The tools of the custom agent, if one was chosen. */
  tools?: string[];
  /** The saved settings that it found. */
  settings?: Record<string, unknown>;
  schema?: Record<string, unknown>;
  /** What each tool step met, in order. */
  saw: { step: string; target: string; ok: boolean; output: string }[];
}

export function statePath(...segments: string[]): string {
  const moved = process.argv.find((argument) => argument.startsWith('--gemini_dir='))?.replace(/^[^=]*=/, '');
  return join(moved ?? join(homedir(), '.gemini'), 'antigravity-cli', ...segments);
}

export function readJson<T>(file: string): T | undefined {
  return existsSync(file) ? (JSON.parse(new TextDecoder().decode(readFileSync(file))) as T) : undefined;
}

export function writeJson(file: string, value: object): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(`${file}.part`, JSON.stringify(value), { mode: 0o600 });
  renameSync(`${file}.part`, file);
}

export const conversationFile = (id: string): string => statePath('conversations', `${id}.json`);

/** The names sort by time. */
export function newCallFile(): string {
  return statePath('log/calls', `${String(process.hrtime.bigint()).padStart(20, '0')}-${randomUUID()}.json`);
}

export function newConversation(): Conversation {
  const tokens = { input: 0, output: 0 };
  return { id: randomUUID(), prompts: [], played: [], steps: 0, tokens, originals: {}, denied: [] };
}
