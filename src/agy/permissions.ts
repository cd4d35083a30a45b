import { realPath } from '../../base/files.ts';
import { type Failure, prerequisiteError } from '../../base/outcome.ts';
import { ARTIFACTS, TOKEN, usersGeminiFolder } from './folders.ts';
import type { AgyHome } from './home.ts';
import { cloudCredentials, loginFolder } from './sign-in.ts';
import type { AgyEvent } from './stream/events.ts';
import { toolCallOf } from './stream/tools.ts';
import type { Access, TurnRequest } from './turn.ts';
import { SINCE } from './versions.ts';

type Grant = Pick<TurnRequest, 'access' | 'sandbox' | 'shell' | 'env'>;

const NO_SHELL = ['command(*)', 'mcp(*)', 'execute_url(*)'];
const ONLY_READS = [...NO_SHELL, 'read_url(*)', 'write_file(*)'];

/** For turns without a shell. A deny rule also lets the turn go on, where an unanswered prompt would end it. */
const DENIED: Record<Access, string[]> = {
  edit: [...NO_SHELL, 'read_url(*)'],
  read: ONLY_READS,
  image: ONLY_READS,
  none: ONLY_READS,
  web: [...NO_SHELL, 'write_file(*)'],
};

export function hasShell({ access, sandbox, shell }: Grant): boolean {
  return sandbox !== undefined && (access === 'edit' || (access === 'read' && shell === true));
}

/** The flags and settings that give a turn its access, and no more. `forbidden` is the user's own deny rules. */
export function permissionsOf(grant: Grant, home: AgyHome, forbidden: string[]): { flags: string[]; settings: object } {
  const { access, env = process.env } = grant;
  if (hasShell(grant)) {
    return { flags: ['--dangerously-skip-permissions'], settings: { agentMode: '', permissions: { deny: forbidden } } };
  }
  const reading = (path: string): string => `read_file(${path})`;
  const inGemini = (path: string): string[] => home.geminiInside.map((folder) => `${folder}/${path}`);
  const cloud = cloudCredentials(env);
  const credentials = [
    ...inGemini(TOKEN),
    // A key is in agy's environment, which is a file there.
    '/proc',
    ...(cloud ? [cloud, realPath(cloud)] : []),
    ...(grant.sandbox ? [] : [`${usersGeminiFolder()}/${TOKEN}`, loginFolder()]),
  ];
  // A page that agy fetches is saved among the conversation's artifacts, and read from there.
  const allow = access === 'web' ? ['read_url(*)', ...inGemini(ARTIFACTS).map(reading)] : [];
  return {
    flags: access === 'edit' ? ['--mode', 'accept-edits'] : [],
    settings: {
      agentMode: access === 'edit' ? 'accept-edits' : '',
      toolPermission: 'request-review',
      permissions: { allow, deny: [...new Set([...DENIED[access], ...credentials.map(reading), ...forbidden])] },
    },
  };
}

export function rejectedSettingsFlag(stderr: string): boolean {
  return /provided but not defined: -+settings\b|--settings: unknown setting/.test(stderr);
}

/** For a run with neither sandbox nor `--settings`: the failure, if this event shows that agy has a shell. */
export function unconfinedShell(event: AgyEvent): Failure | undefined {
  if (event.event === 'init' && event.init.permission_mode === 'always-proceed') {
    return shellNotDenied('it approves every tool');
  }
  if (event.event !== 'step_update') return undefined;
  const step = event.step_update;
  const ran = toolCallOf(step)?.kind === 'shell' && step.state === 'DONE' && step.tool_info?.output;
  return ran ? shellNotDenied('it ran a command unasked') : undefined;
}

function shellNotDenied(evidence: string): Failure {
  return prerequisiteError(
    'shell_not_denied',
    `This agy does not take per-run settings, and ${evidence}, so it would have a shell with no sandbox around it. ` +
      `Use --sandbox on, or an agy with --settings (${SINCE.settingsFlag} and later).`,
  );
}
