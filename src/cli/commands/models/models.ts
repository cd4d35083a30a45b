import { findRoot } from '../../../../base/git/repository.ts';
import { PASSED } from '../../../../base/outcome.ts';
import { loadConfig } from '../../../config/load.ts';
import { type Advice, adviseBeforeDispatch, describeAdvice } from '../../../models/advice.ts';
import { type Catalogue, models } from '../../../models/catalogue.ts';
import { oneLine } from '../../../render/text.ts';
import { type Define, finish } from '../../command.ts';
import { interruptSignal } from '../../interrupt.ts';
import { table } from './table.ts';

export const define: Define = (command) => {
  command
    .option('--refresh', 'ask agy again, as after changing accounts')
    .option('--for <task>', 'advise a tier for this edit; nothing is applied')
    .action(async ({ refresh, for: subject }: { refresh?: boolean; for?: string }) => {
      const catalogue = await models({ refresh, signal: interruptSignal() });
      const advice =
        subject === undefined
          ? undefined
          : adviseBeforeDispatch({ mode: 'edit', subject }, (await loadConfig(findRoot('.'))).model);
      finish(command, { ...PASSED, ...catalogue, advice }, render);
    });
};

function render({ models, advice }: Catalogue & { advice?: Advice }): string {
  const rows = models.map(({ slug, efforts, tier, label }) => [
    slug,
    efforts.join(', ') || 'none',
    tier ?? 'unknown',
    label,
  ]);
  const listing = table(['MODEL', 'EFFORTS', 'TIER', 'NAME'], rows);
  if (!advice) return listing;
  const inTier = models.filter(({ tier }) => tier === advice.tier).map(({ slug }) => slug);
  return [listing, '', oneLine(describeAdvice(advice)), oneLine(`In that tier: ${inTier.join(', ') || 'none'}`)].join(
    '\n',
  );
}
