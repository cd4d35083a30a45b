import { REDACTED } from '../../base/secrets/index.ts';

/** Neither a path nor a word, which honest output may hold too. */
const KEY_SHAPE = /^\w[\w.~+/=-]{15,}$/;
const AGY_VARIABLE = /^(AGY_(?!GATE_|BIN$)|ANTIGRAVITY_|GEMINI_|GOOGLE_(API_KEY$|CLOUD_|GEMINI_|GENAI_))/;

/** Without this variable, spelt just so, each launch may replace the executable in the middle of a job. */
export function agyEnvironment(env = process.env): NodeJS.ProcessEnv {
  const { AGY_GATE_HOME: _otherJobs, ...inherited } = env;
  return { ...inherited, AGY_CLI_DISABLE_AUTO_UPDATE: 'true' };
}

/** The variables that agy keeps in the sandbox even when they hold a secret. */
export function ownVariables(): string[] {
  return Object.keys(process.env).filter((name) => AGY_VARIABLE.test(name));
}

/**
 * agy hands its key to every command that the model runs, so a mere `env` puts it in the stream. The function
 * returned takes it out of a line, before that reaches a log, a report or an agent.
 */
export function keyRemover(): (line: string) => string {
  const keys = ownVariables()
    .filter((name) => /KEY|TOKEN|SECRET/.test(name))
    .map((name) => process.env[name]?.trim() ?? '')
    .filter((value) => KEY_SHAPE.test(value));
  return (line) => keys.reduce((rest, key) => rest.replaceAll(key, REDACTED), line);
}
