import * as z from 'zod';
import { ReceiptSchema } from '../../gate/receipt.ts';
import { MOST_LANES } from './schema.ts';

export const MANIFEST_NAME = /^shard-\d+-of-\d+\.json$/;

/** `shard-I-of-N.json`, beside `shard-I-of-N.bundle`. Whoever reads one takes it as a claim, never as evidence. */
export const ManifestSchema = z.object({
  kind: z.literal('agy-gate-shard'),
  version: z.literal(1),
  base: z.object({ id: ReceiptSchema.shape.base, tree: ReceiptSchema.shape.tree }),
  lanes: z
    .array(
      z.object({
        id: z.string(),
        exit: z.int(),
        /** Of an edit that passed. It is in the bundle. */
        commit: ReceiptSchema.shape.base.optional(),
        /** Its file, relative to the manifest. */
        receipt: z.string().optional(),
      }),
    )
    .max(MOST_LANES),
});

export type Manifest = z.infer<typeof ManifestSchema>;
