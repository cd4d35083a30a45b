import { stateFolder } from '../state/folders.ts';
import { type Agy, findAgy } from './find.ts';

/** The user's agy, with its version remembered in the state folder. */
export function currentAgy(): Promise<Agy> {
  return findAgy({ cacheFolder: stateFolder('cache') });
}
