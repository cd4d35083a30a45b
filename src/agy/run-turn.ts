import { existsSync, realpathSync } from 'node:fs';
import { Failure, outcomeOf } from '../../base/outcome.ts';
import { runProcess } from '../../base/process/run.ts';
import { type Agent, agentFor, rejectedAgent, withAgent } from './agents.ts';
import { copyConversation } from './conversations.ts';
import type { Agy } from './find.ts';
import { usersGeminiFolder } from './folders.ts';
import { type AgyHome, whileSignedIn, withHome } from './home.ts';
import { invocation } from './invocation.ts';
import { permissionsOf, rejectedSettingsFlag } from './permissions.ts';
import { carriedSettings } from './settings.ts';
import type { Turn, TurnRequest } from './turn.ts';
import { NO_USAGE } from './usage.ts';
import { supports } from './versions.ts';
import { Watch } from './watch.ts';

/** Sends agy one prompt and follows it to the end. Expected failures come back as the turn's outcome. */
export async function runTurn(agy: Agy, given: TurnRequest): Promise<Turn> {
  try {
    // agy silently ignores a relative workspace.
    const request = { ...given, cwd: realpathSync.native(given.cwd) };
    const { geminiFolder: gemini, conversation, sandbox } = request;
    // A job that has a conversation and no folder yet is from 0.1.0, which used the user's.
    if (gemini && conversation && !existsSync(gemini)) copyConversation(conversation, usersGeminiFolder(), gemini);
    return await withHome({ gemini, sandboxed: sandbox !== undefined }, (home) => converse(agy, request, home));
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { ...outcomeOf(error), conversationLost: false, response: '', usage: NO_USAGE, writes: [], fetched: [] };
  }
}

function converse(agy: Agy, request: TurnRequest, home: AgyHome): Promise<Turn> {
  const carried = carriedSettings();
  const { flags, settings } = permissionsOf(request, home, carried.deny);

  /** A build that refuses a flag is started again without it. The settings file holds the turn to its access anyway. */
  const launch = async (settingsFlag: boolean, agent?: Agent): Promise<Turn> => {
    const optional = [
      ...(settingsFlag ? ['--settings', JSON.stringify(settings)] : []),
      ...(agent ? ['--agent', agent.name] : []),
    ];
    const command = invocation(agy, request, home, [...flags, ...optional]);
    const watch = new Watch(request, { settingsFlag, gemini: home.gemini });
    const { signal, onStdout, onStderr } = watch;
    const run = async (): Promise<Turn> => watch.finish(await runProcess({ ...command, signal, onStdout, onStderr }));
    const turn = await (agent ? withAgent(request.cwd, agent, run) : run()).finally(() => watch.close());
    if (settingsFlag && rejectedSettingsFlag(watch.refusal)) return launch(false, agent);
    return agent && rejectedAgent(watch.refusal) ? launch(settingsFlag) : turn;
  };

  // agy's own sandbox cannot start inside ours.
  const saved = { ...carried.values, ...settings, enableTerminalSandbox: false };
  return whileSignedIn(home, { settings: saved, env: request.env }, () =>
    launch(
      supports(agy.version, 'settingsFlag'),
      supports(agy.version, 'customAgents') ? agentFor(request) : undefined,
    ),
  );
}
