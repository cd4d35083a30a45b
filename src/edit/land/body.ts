import { redactSecrets } from '../../../base/secrets/index.ts';
import type { Receipt } from '../../../gate/receipt.ts';
import { checksTable, UNSIGNED } from '../../receipt/render.ts';
import { evidenceMarkdown } from '../../render/evidence-markdown.ts';
import { markdownBlock } from '../../render/markdown.ts';
import type { Attempt } from '../state.ts';

/** GitHub refuses a longer body. */
const BODY_CHARACTERS = 65_000;
const SECTION_CHARACTERS = 12_000;

export interface Papers {
  /** The task and its follow-ups. */
  requests: string[];
  account: Attempt['account'];
  receipt: Receipt;
  /** The receipt's file, and its SHA-256 digest. */
  text: string;
  digest: string;
}

/** The body of a pull request. What the task and the worker say is in blocks, where no link, mention or HTML acts. */
export async function pullRequestBody({ requests, account, receipt, text, digest }: Papers): Promise<string> {
  const block = async (words: string): Promise<string> => markdownBlock(cut(await redactSecrets(words)), 'text');
  const [task = '', ...followUps] = requests;
  const body = [
    '## Task',
    await block(task),
    ...(followUps.length > 0 ? ['Follow-ups:', await block(followUps.join('\n\n'))] : []),
    '## Evidence',
    `agy-gate passed the tree \`${receipt.tree}\` on the base \`${receipt.base}\`.`,
    cut(evidenceMarkdown(receipt)),
    cut(checksTable(receipt)),
    ...(account ? ["## The worker's account (not checked)", await block(accountText(account))] : []),
    '## Receipt',
    `\`sha256:${digest}\`. ${UNSIGNED}`,
  ]
    .filter(Boolean)
    .join('\n\n');
  const whole = `${body}\n\n<details><summary>receipt.json</summary>\n\n${markdownBlock(text.trimEnd(), 'json')}\n\n</details>\n`;
  return whole.length <= BODY_CHARACTERS ? whole : `${body} It is too long to show here.\n`;
}

function accountText({ summary, risks, open_questions, whys = {} }: NonNullable<Attempt['account']>): string {
  return [
    summary,
    ...Object.entries(whys).map(([path, why]) => `${path}: ${why}`),
    ...risks.map((risk) => `Risk: ${risk}`),
    ...open_questions.map((question) => `Question: ${question}`),
  ].join('\n');
}

function cut(text: string): string {
  return text.length > SECTION_CHARACTERS ? `${text.slice(0, SECTION_CHARACTERS)} …` : text;
}
