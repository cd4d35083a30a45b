import { setTimeout as sleep } from 'node:timers/promises';
import { honestEnvelope } from './envelope.ts';
import { AT_STARTUP, FAILURES, softDenial } from './failures.ts';
import { printTimeoutMs } from './flags.ts';
import { chooseTurn, type ScriptedTurn } from './script.ts';
import type { Session } from './session.ts';
import { isSignedIn } from './sign-in.ts';
import { playStep } from './steps.ts';

/** A real model takes a while to act, which is the time that a driver has to notice a lost conversation. */
const THINKING_MS = 750;

export async function playTurn(session: Session, prompt: string): Promise<void> {
  session.receive(prompt);
  const turn = nextTurn(session);
  if (turn.fail && !(turn.fail in FAILURES)) throw new Error(`Unknown failure: ${turn.fail}`);
  if (turn.fail && turn.fail in AT_STARTUP) return FAILURES[turn.fail](session);
  session.announce();
  const limitMs = printTimeoutMs(session.flags);
  const timer = limitMs > 0 ? setTimeout(FAILURES.timeout, limitMs, session) : undefined;
  session.step('user_input')('DONE');
  if (session.lostConversation) await sleep(THINKING_MS);
  await act(session, turn);
  clearTimeout(timer);
}

function nextTurn({ script, flags: { model }, conversation }: Session): ScriptedTurn {
  if (!isSignedIn(script)) return { fail: 'signed_out' };
  if (model && script.models && !script.models.includes(model)) return { fail: 'bad_model' };
  const position = chooseTurn(script.turns ?? [], conversation.prompts, conversation.played, model);
  conversation.played.push(position);
  return script.turns?.[position] ?? {};
}

async function act(session: Session, turn: ScriptedTurn): Promise<void> {
  for (const step of turn.steps ?? []) {
    const denied = await playStep(session, step);
    if (denied) return softDenial(session, denied);
  }
  return turn.fail ? FAILURES[turn.fail](session) : answer(session, turn);
}

function answer(session: Session, { text, structured, envelope }: ScriptedTurn): void {
  const reports = text === undefined && session.schema;
  const value =
    structured ?? (envelope || reports ? { ...honestEnvelope(session.conversation), ...envelope } : undefined);
  const response = text ?? `${value === undefined ? 'Done.' : JSON.stringify(value)}\n`;
  const structured_output = (session.tools?.includes('finish') ?? true) ? session.schema && value : undefined;
  session.respond(response);
  if (structured_output !== undefined) session.step('finish')('DONE');
  session.finish({ response, structured_output });
}
