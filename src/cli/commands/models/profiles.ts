import { PASSED } from '../../../../base/outcome.ts';
import { COMMAND_OF } from '../../../personas/cast.ts';
import { INPUTS, SHAPES } from '../../../profiles/fit.ts';
import { findProfile, listProfiles } from '../../../profiles/registry.ts';
import type { Profile } from '../../../profiles/schema.ts';
import { type Define, finish } from '../../command.ts';
import { fields, table } from './table.ts';

export const define: Define = (command) => {
  const list = command.command('list', { isDefault: true }).description('List the profiles');
  list.action(async () => finish(list, { ...PASSED, profiles: await listProfiles() }, renderList));

  const show = command.command('show').description('Show what a profile needs from you');
  show.argument('<profile>', 'its name').action(async (name: string) => {
    finish(show, { ...PASSED, profile: await findProfile(name) }, ({ profile }) => renderOne(profile));
  });
};

function renderList({ profiles }: { profiles: Profile[] }): string {
  const rows = profiles.map(({ name, mode, persona, description }) => [name, mode, persona, description]);
  return table(['PROFILE', 'MODE', 'PERSONA', 'PURPOSE'], rows);
}

function renderOne({ name, description, mode, persona, path_shape, requires }: Profile): string {
  const task = mode === 'edit' ? ['"TASK"'] : [];
  const usage = [
    'agy-gate',
    COMMAND_OF[mode],
    ...task,
    '--profile',
    name,
    ...requires.map((each) => INPUTS[each].flag),
  ];
  return fields({
    profile: name,
    purpose: description,
    mode,
    persona,
    paths: SHAPES[path_shape].rule,
    usage: usage.join(' '),
  });
}
