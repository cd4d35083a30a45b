import { lstatIfPresent } from '../../base/files.ts';
import { VERSION } from '../../base/package.ts';
import { type Attested, createReceipt, type Provenance, receiptExists, writeReceipt } from '../../gate/receipt.ts';

export function requireUnused(path: string): void {
  if (lstatIfPresent(path)) throw receiptExists(path);
}

export async function saveReceipt(
  path: string,
  judgement: Attested,
  origin: Omit<Provenance, 'gate_version'> = {},
): Promise<void> {
  await writeReceipt(path, await createReceipt(judgement, { gate_version: VERSION, ...origin }));
}
