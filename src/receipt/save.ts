import {
  createReceipt,
  type Judgement,
  lstatIfPresent,
  type Provenance,
  receiptExists,
  writeReceipt,
} from '../../gate/index.ts';
import { VERSION } from '../package.ts';

export function requireUnused(path: string): void {
  if (lstatIfPresent(path)) throw receiptExists(path);
}

export async function saveReceipt(
  path: string,
  judgement: Judgement,
  origin: Omit<Provenance, 'gate_version'> = {},
): Promise<void> {
  await writeReceipt(path, await createReceipt(judgement, { gate_version: VERSION, ...origin }));
}
