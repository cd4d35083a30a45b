import { readFileSync } from 'node:fs';

/** One thing that the scripted model does. Paths are relative to the workspace, or absolute. */
export type Step = (
  | { write: Record<string, string>; base64?: boolean }
  | { delete: string }
  | { read: string }
  | { shell: string }
  | { spawn: string }
  | { artifact: Record<string, string>; base64?: boolean; subagent?: string }
  | { fetch: string }
  | { tool: string; parameters?: object; output?: string }
  | { sleep: number }
  | { stdout: string; times?: number }
  | { stderr: string; times?: number }
) & {
  /** Goes ahead whatever the permissions say, as a misbehaving agy would. */
  force?: boolean;
};

export type FailureName =
  | 'signed_out'
  | 'sign_in_expired'
  | 'outage'
  | 'bad_model'
  | 'no_output'
  | 'quota'
  | 'credits'
  | 'rate_limit'
  | 'unavailable'
  | 'api_error'
  | 'timeout'
  | 'denied'
  | 'content_filter'
  | 'content_filter_stderr'
  | 'interrupted'
  | 'empty'
  | 'no_result'
  | 'cut_json'
  | 'crash'
  | 'hang'
  | 'freeze'
  | 'linger';

export interface ScriptedTurn {
  /** Chooses this turn for a prompt that contains the text. */
  when?: string;
  /** Chooses this turn for this `--model`. */
  model?: string;
  steps?: Step[];
  /** Answers in prose. Without `structured` as well, a schema is ignored. */
  text?: string;
  structured?: unknown;
  /** Overrides fields of the default answer, an honest envelope. */
  envelope?: Record<string, unknown>;
  /** Ends this way after the steps, in place of an answer. */
  fail?: FailureName;
}

export interface Script {
  version?: string;
  /** Slugs. When given, any other `--model` is refused. */
  models?: string[];
  /** The fraction left in each named bucket. `false` is an API-key account, which has no buckets. */
  quota?: Record<string, number> | false;
  signedOut?: boolean;
  /** Signed in only while it finds a token, a key or Google Cloud credentials, as the real agy is. */
  needsSignIn?: boolean;
  /** Answers every `--conversation` with a new conversation. */
  forgetful?: boolean;
  /** Overrides whether this version takes `--settings`. */
  settingsFlag?: boolean;
  /** Overrides whether this version asks before writing files. Reports differ; the default is up to 1.4. */
  gatedWrites?: boolean;
  turns?: ScriptedTurn[];
}

export function loadScript(): Script {
  const source = process.env.AGY_SIMULATOR?.trim() || '{}';
  return JSON.parse(source.startsWith('{') ? source : readFileSync(source, 'utf8')) as Script;
}

export function versionOf(script: Script): string {
  return script.version ?? '1.5.13';
}

export function since(script: Script, release: string): boolean {
  return versionOf(script).localeCompare(release, 'en', { numeric: true }) >= 0;
}

/** The position in `turns` of the turn that answers the last of `prompts`, or -1. */
export function chooseTurn(turns: ScriptedTurn[], prompts: string[], played: number[], model?: string): number {
  const positions = (wanted: (turn: ScriptedTurn) => boolean): number[] =>
    turns.flatMap((turn, position) => (wanted(turn) ? [position] : []));
  const isPlain = (turn: ScriptedTurn): boolean => turn.when === undefined && turn.model === undefined;
  const matching = (texts: string[]): number[] =>
    positions(
      (turn) =>
        !isPlain(turn) && (turn.model ?? model) === model && texts.some((text) => text.includes(turn.when ?? '')),
    );
  const now = matching(prompts.slice(-1));
  const plain = positions(isPlain);
  const unplayed = [...now, ...matching(prompts)].find((position) => !played.includes(position));
  return unplayed ?? now.at(-1) ?? plain[prompts.length - 1] ?? plain.at(-1) ?? played.at(-1) ?? -1;
}
