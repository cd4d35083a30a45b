import { homedir } from 'node:os';
import { basename, join } from 'node:path';

/** agy runs the hooks and MCP servers that it finds in these folders of a workspace, with no trust check. */
export const AGENT_CONFIG_FOLDERS: readonly string[] = ['.agents', '.agent', '_agents', '_agent'];

/** A folder in which agy must be able to write. */
export interface OwnFolder {
  path: string;
  /** Folders in it that agy is known to write to. */
  working: string[];
  /** Entries that decide what later runs execute or may do. */
  guarded: string[];
}

export const geminiFolder = (): string => join(homedir(), '.gemini');

export const stateFolder = (): string => join(geminiFolder(), 'antigravity-cli');

export const settingsFile = (): string => join(stateFolder(), 'settings.json');

const EXTENSIONS = ['hooks.json', 'mcp_config.json', 'plugins', 'skills'];

export function ownFolders(): OwnFolder[] {
  return [
    {
      path: stateFolder(),
      working: ['conversations', 'brain', 'log', 'cache', 'presence', 'updater', 'bin'],
      guarded: ['settings.json', ...EXTENSIONS],
    },
    { path: join(geminiFolder(), 'config'), working: [], guarded: ['config.json', 'agents', 'rules', ...EXTENSIONS] },
  ];
}

/** Where agy keeps what it makes in a conversation, such as images. */
export function artifactFolder(conversation: string): string {
  return join(stateFolder(), 'brain', basename(conversation));
}
