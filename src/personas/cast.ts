import { usageError } from '../../base/outcome.ts';
import { type ProfileInputs, requireFit } from '../profiles/fit.ts';
import { findProfile } from '../profiles/registry.ts';
import type { Persona } from './read.ts';
import { findPersona } from './registry.ts';
import type { JobMode } from './schema.ts';

export const COMMAND_OF: Record<JobMode, string> = { edit: 'run', review: 'review', explore: 'explore', text: 'ask' };

/** The persona that a request names, itself or through its profile, once both are known to fit the job. */
export async function castPersona(
  request: ProfileInputs & { persona?: string; profile?: string },
  mode: JobMode,
): Promise<Persona> {
  const profile = request.profile === undefined ? undefined : await findProfile(request.profile);
  if (profile && profile.mode !== mode) {
    throw usageError('profile_mode', `The ${profile.name} profile is for \`agy-gate ${COMMAND_OF[profile.mode]}\`.`);
  }
  if (profile) requireFit(profile, request);
  const persona = await findPersona(request.persona ?? profile?.persona ?? '');
  if (persona.modes.includes(mode)) return persona;
  const commands = persona.modes.map((each) => `\`agy-gate ${COMMAND_OF[each]}\``).join(' or ');
  const fault = mode === 'edit' ? 'is read-only' : `does no ${mode} jobs`;
  const remedy = persona.source === 'built-in' ? '' : `, or add ${mode} to \`modes\` in ${persona.file}`;
  throw usageError('persona_mode', `The ${persona.name} persona ${fault}. Use it with ${commands}${remedy}.`);
}
