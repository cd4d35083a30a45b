import { addUsage, NO_USAGE, type Usage } from '../usage.ts';
import type { AgyEvent, Result, Step } from './events.ts';
import { pageFetchedBy } from './tools.ts';

const PAGES_KEPT = 1000;
const STEPS_OF_THE_MODEL = ['agent_response', 'tool', 'subagent', 'finish', 'error_message'];
const MESSAGE_LIMIT = 4096;

/** What decides a turn's outcome, gathered from its events in bounded memory. */
export class Digest {
  conversation?: string;
  model?: string;
  /** The first one. We send one prompt, so any other is a fault. */
  result?: Result;
  results = 0;
  unreadable = false;
  /** The last thing that the model did, leaving out agy's bookkeeping. */
  lastStep?: Step;
  /** The start of the text in `lastStep`. */
  lastMessage = '';
  readonly fetched = new Set<string>();
  #stepUsage: Usage = NO_USAGE;

  constructor(events: AgyEvent[] = []) {
    for (const event of events) this.add(event);
  }

  add(event: AgyEvent): void {
    if (event.event === 'init') {
      this.conversation ??= event.conversation_id;
      this.model ??= event.init.model;
    } else if (event.event === 'step_update') {
      if (!this.result) this.#addStep(event.step_update);
    } else if (event.event === 'result') {
      this.conversation ??= event.result.conversation_id;
      this.result ??= event.result;
      this.results++;
    } else {
      this.unreadable = true;
    }
  }

  /** Whether the conversation had earlier turns, whose usage, status and denials the result may repeat. */
  get resumed(): boolean {
    return (this.result?.num_turns ?? 1) > 1;
  }

  get usage(): Usage {
    return (this.result?.num_turns === 1 && this.result.usage) || this.#stepUsage;
  }

  get response(): string {
    return this.result?.response ?? '';
  }

  get structured(): unknown {
    return this.result?.structured_output ?? undefined;
  }

  #addStep(step: Step): void {
    if (step.usage && step.state !== 'ACTIVE') this.#stepUsage = addUsage(this.#stepUsage, step.usage);
    const page = pageFetchedBy(step);
    if (page !== undefined && this.fetched.size < PAGES_KEPT) this.fetched.add(page);
    if (!STEPS_OF_THE_MODEL.includes(step.step_type)) return;
    if (step.step_index !== this.lastStep?.step_index) this.lastMessage = '';
    if (this.lastMessage.length < MESSAGE_LIMIT) this.lastMessage += step.text_delta?.slice(0, MESSAGE_LIMIT) ?? '';
    this.lastStep = step;
  }
}
