/** What is needed to start a program. A sandbox turns one into another. */
export interface Launch {
  argv: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
}
