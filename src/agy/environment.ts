const AGY_VARIABLE = /^(AGY_(?!GATE_|BIN$)|ANTIGRAVITY_|GEMINI_|GOOGLE_(API_KEY$|CLOUD_|GEMINI_|GENAI_))/;

/** Without this variable, spelt just so, each launch may replace the executable in the middle of a job. */
export function agyEnvironment(): NodeJS.ProcessEnv {
  const { AGY_GATE_HOME: _otherJobs, ...inherited } = process.env;
  return { ...inherited, AGY_CLI_DISABLE_AUTO_UPDATE: 'true' };
}

/** The variables that agy keeps in the sandbox even when they hold a secret. */
export function ownVariables(): string[] {
  return Object.keys(process.env).filter((name) => AGY_VARIABLE.test(name));
}
