import { supports, UNKNOWN_VERSION } from './versions.ts';

const AGY_VARIABLE = /^(AGY_(?!GATE_|BIN$)|ANTIGRAVITY_|GEMINI_|GOOGLE_(API_KEY$|CLOUD_|GEMINI_|GENAI_))/;

/** Without this variable, spelt just so, each launch may replace the executable in the middle of a job. */
export function agyEnvironment(env = process.env): NodeJS.ProcessEnv {
  const { AGY_GATE_HOME: _otherJobs, ...inherited } = env;
  return { ...inherited, AGY_CLI_DISABLE_AUTO_UPDATE: 'true' };
}

/** Makes agy keep its token in a file and leave the keyring alone. Older builds do so only over SSH. */
export function fileTokenVariables(version: string): Record<string, string> {
  return {
    AGY_CLI_FORCE_FILE_TOKEN_STORAGE: 'true',
    ...((version === UNKNOWN_VERSION || !supports(version, 'fileToken')) && {
      SSH_CONNECTION: '127.0.0.1 0 127.0.0.1 0',
    }),
  };
}

/** The variables that agy keeps in the sandbox even when they hold a secret. */
export function ownVariables(env: NodeJS.ProcessEnv): string[] {
  return Object.keys(env).filter((name) => AGY_VARIABLE.test(name));
}
