// What coding agents run or obey in a workspace. Case is ignored, as on macOS.

/** agy runs the hooks and MCP servers that it finds in these folders, with no trust check. */
const AGY_FOLDER = /(?:^|\/)[._]agents?(?:\/|$)/i;
const AGY_SETTINGS = /(?:^|\/)(?:\.gemini|\.mcp\.json)(?:\/|$)/i;
const INSTRUCTIONS = /(?:^|\/)(?:AGENTS|GEMINI)\.md$/i;

/** The hooks and MCP servers of any agent. */
export const AGENT_HOOKS = [
  AGY_FOLDER,
  /(?:^|\/)\.(?:claude|codex)(?:\/|$)/i,
  /(?:^|\/)(?:\.mcp\.json|\.(?:cursor|vscode|gemini)\/(?:mcp|hooks)\.json|\.gemini\/settings\.json)$/i,
];

/** Whether agy might run what the file names. */
export function configuresAgy(path: string): boolean {
  return AGY_FOLDER.test(path) || AGY_SETTINGS.test(path);
}

export function instructsAgy(path: string): boolean {
  return INSTRUCTIONS.test(path);
}
