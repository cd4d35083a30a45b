import { homedir } from 'node:os';
import { join } from 'node:path';

// Paths in a Gemini folder, where agy keeps all that it has.
export const STATE = 'antigravity-cli';
export const SETTINGS = `${STATE}/settings.json`;
export const TOKEN = `${STATE}/antigravity-oauth-token`;
/** Holds a folder for each conversation, with the pages and images that it made. */
export const ARTIFACTS = `${STATE}/brain`;

/** The one that agy uses when the user starts it. */
export const usersGeminiFolder = (): string => join(homedir(), '.gemini');

export const geminiFolderIn = (jobFolder: string): string => join(jobFolder, 'gemini');
