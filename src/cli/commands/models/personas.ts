import { Exit, PASSED } from '../../../../base/outcome.ts';
import { findPersona, listPersonas, type RegisteredPersona } from '../../../personas/registry.ts';
import { colour } from '../../../render/colour.ts';
import { section } from '../../../render/layout.ts';
import { reasonLines } from '../../../render/reasons.ts';
import { oneLine, printable } from '../../../render/text.ts';
import { type Define, finish } from '../../command.ts';
import { fields, table } from './table.ts';

type Summary = Omit<RegisteredPersona, 'instructions'>;

export const define: Define = (command) => {
  const list = command.command('list', { isDefault: true }).description('List the built-in personas and your own');
  list.action(async () => {
    const { personas, problems } = await listPersonas();
    finish(list, { ...PASSED, personas: personas.map(summary), problems }, () =>
      [renderList(personas), ...section('Cannot be used', reasonLines(problems))].join('\n'),
    );
  });

  const show = command.command('show').description('Show a persona and its instructions');
  show.argument('<persona>', 'a name, or the path of a file').action(async (name: string) => {
    finish(show, { ...PASSED, persona: await findPersona(name) }, ({ persona }) => renderOne(persona));
  });

  const validate = command.command('validate').description('Check personas, and exit 64 if one is faulty');
  validate.argument('[personas...]', 'names or paths (default: all)').action(async (names: string[]) => {
    const { personas, problems } = await listPersonas(names);
    const exit = problems.length > 0 ? Exit.usage : Exit.passed;
    finish(validate, { exit, reasons: problems, personas: personas.map(summary) }, () =>
      [...personas.map(({ name }) => `${colour.green('✓')} ${oneLine(name)}`), ...reasonLines(problems)].join('\n'),
    );
  });
};

function summary({ instructions: _, ...rest }: RegisteredPersona): Summary {
  return rest;
}

function renderList(personas: Summary[]): string {
  return table(
    ['PERSONA', 'MODES', 'EVIDENCE', 'SHA-256', 'PURPOSE'],
    personas.map((each) => [
      each.name,
      each.modes.join(', '),
      each.evidence,
      each.sha256.slice(0, 8),
      each.description,
    ]),
  );
}

function renderOne({
  name,
  description,
  modes,
  read_only,
  evidence,
  file,
  sha256,
  instructions,
}: RegisteredPersona): string {
  const allowed = `${modes.join(', ')}${read_only ? ' (read-only)' : ''}`;
  return `${fields({ persona: name, purpose: description, modes: allowed, evidence, file, sha256 })}\n\n${printable(instructions)}`;
}
