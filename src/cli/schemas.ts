import * as z from 'zod';
import { EnvelopeSchema } from '../../gate/envelope.ts';
import { reportedFindingSchema, reviewReportSchema } from '../../gate/grounding/index.ts';
import { ReceiptSchema } from '../../gate/receipt.ts';
import { RepositoryConfigSchema, UserConfigSchema } from '../config/schema.ts';
import { ManifestSchema } from '../fleet/manifest.ts';
import { FleetSchema } from '../fleet/schema.ts';
import { PersonaFrontMatterSchema } from '../personas/schema.ts';
import { ProfileSchema } from '../profiles/schema.ts';
import { GlossarySchema } from '../tasks/translate/glossary.ts';

/** Every file that users write or read. `schemas/NAME.json` is generated from each. */
export const FORMATS = {
  config: { title: "A repository's .agy-gate.yaml", schema: RepositoryConfigSchema },
  'user-config': { title: "The user's config.yaml", schema: UserConfigSchema },
  envelope: { title: "A worker's account of its work", schema: EnvelopeSchema },
  receipt: { title: 'What the gate judged, and its verdict', schema: ReceiptSchema },
  'review-report': {
    title: "A reviewer's report, as ground reads it",
    schema: reviewReportSchema.extend({ findings: z.array(reportedFindingSchema) }),
  },
  fleet: { title: 'A fleet file', schema: FleetSchema },
  shard: { title: 'The manifest of an exported shard', schema: ManifestSchema },
  persona: { title: "A persona's front matter", schema: PersonaFrontMatterSchema },
  profile: { title: 'A profile', schema: ProfileSchema },
  glossary: { title: 'A glossary for translate, as JSON', schema: GlossarySchema },
} satisfies Record<string, { title: string; schema: z.core.$ZodType }>;

export type FormatName = keyof typeof FORMATS;

/** In draft 7, which editors know best. It describes the file as written, before defaults are filled in. */
export function jsonSchemaOf(name: FormatName): object {
  const { title, schema } = FORMATS[name];
  const { $schema, ...rest } = z.toJSONSchema(schema, { target: 'draft-7', io: 'input' });
  return { $schema, title, ...rest };
}
