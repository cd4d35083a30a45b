import { readFileSync } from 'node:fs';
import { parse as parseJsonWithComments } from 'jsonc-parser';
import * as z from 'zod';
import { unlessMissing } from '../../base/files.ts';
import { type Failure, prerequisiteError } from '../../base/outcome.ts';
import { settingsFile } from './folders.ts';
import type { AgyEvent } from './stream/events.ts';
import { toolCallOf } from './stream/tools.ts';
import type { Access, TurnRequest } from './turn.ts';
import { SINCE } from './versions.ts';

type Grant = Pick<TurnRequest, 'access' | 'sandbox'>;

const NO_SHELL = ['command(*)', 'mcp(*)', 'execute_url(*)'];

/** For turns without a shell. A deny rule also lets the turn go on, where an unanswered prompt would end it. */
const RULES: Record<Access, { allow: string[]; deny: string[] }> = {
  edit: { allow: [], deny: [...NO_SHELL, 'read_url(*)'] },
  read: { allow: [], deny: [...NO_SHELL, 'read_url(*)', 'write_file(*)'] },
  none: { allow: [], deny: [...NO_SHELL, 'read_url(*)', 'write_file(*)'] },
  web: { allow: ['read_url(*)'], deny: [...NO_SHELL, 'read_file(*)', 'write_file(*)'] },
};

const rules = z.array(z.string()).catch([]);
const savedSettings = z
  .object({
    toolPermission: z.string().catch(''),
    agentMode: z.string().catch(''),
    permissions: z.object({ allow: rules, deny: rules }).catch({ allow: [], deny: [] }),
  })
  .catch({ toolPermission: '', agentMode: '', permissions: { allow: [], deny: [] } });

/** The flags that give a turn its access, and no more. */
export function permissionFlags(grant: Grant, { settingsFlag }: { settingsFlag: boolean }): string[] {
  const { access, sandbox } = grant;
  const settings = (values: object): string[] => (settingsFlag ? ['--settings', JSON.stringify(values)] : []);
  if (sandbox && (access === 'edit' || access === 'read')) {
    return ['--dangerously-skip-permissions', ...settings({ agentMode: '' })];
  }
  if (!sandbox && !settingsFlag) requireSavedSettingsToDenyShell();
  const { allow, deny } = RULES[access];
  return [
    ...(access === 'edit' ? ['--mode', 'accept-edits'] : []),
    ...settings({
      agentMode: access === 'edit' ? 'accept-edits' : '',
      toolPermission: 'request-review',
      // These replace the saved rules, and what the user has forbidden must stay forbidden.
      permissions: { allow, deny: [...new Set([...deny, ...readSavedSettings().permissions.deny])] },
    }),
  ];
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

function requireSavedSettingsToDenyShell(): void {
  const { toolPermission, agentMode, permissions } = readSavedSettings();
  const loosened = [
    ['always-proceed', 'proceed-in-sandbox'].includes(toolPermission) && `toolPermission ${toolPermission}`,
    agentMode === 'auto' && 'agentMode auto',
    permissions.allow.find((rule) => /^\s*(command|unsandboxed|\*)/.test(rule)),
  ].find(Boolean);
  if (loosened) throw shellNotDenied(`${settingsFile()} allows commands (${loosened})`);
}

function shellNotDenied(evidence: string): Failure {
  return prerequisiteError(
    'shell_not_denied',
    `This agy does not take per-run settings, and ${evidence}, so it would have a shell with no sandbox around it. ` +
      `Use --sandbox on, or an agy with --settings (${SINCE.settingsFlag} and later).`,
  );
}

function readSavedSettings(): z.infer<typeof savedSettings> {
  const bytes = unlessMissing(() => readFileSync(settingsFile()));
  return savedSettings.parse(parseJsonWithComments(new TextDecoder().decode(bytes)));
}
