import { holdsCredentials } from '../../../base/secrets/files.ts';
import { configuresAgy, instructsAgy } from '../../../gate/agent-files.ts';
import { isDocument } from '../../../gate/documents.ts';
import { belongsToTests } from '../../../gate/integrity/roles.ts';

const ILLUSTRATION = /(?:^|\/)(?:fixtures|examples?|docs?)\//i;
const OTHER_SOURCE = /\.(?:kt|swift|scala|ps1|sql|lua|pl|html?|vue|svelte|json|ya?ml|toml|xml|tf)$/i;
/** These would lead out of a folder. */
const UNSAFE_NAMES = ['.git', '..', '.', ''];

/** Whether a reviewer's snapshot may hold the file. */
export function isAdmitted(path: string): boolean {
  const isUnsafe = path.split('/').some((name) => UNSAFE_NAMES.includes(name.toLowerCase()));
  return !isUnsafe && !holdsCredentials(path) && !configuresAgy(path);
}

/** Whether agy would run or obey the file. */
export function steersAgents(path: string): boolean {
  return configuresAgy(path) || instructsAgy(path);
}

export function isTestOrDocs(path: string): boolean {
  return belongsToTests(path) || isDocument(path) || ILLUSTRATION.test(path);
}

export function isOtherSource(path: string): boolean {
  return OTHER_SOURCE.test(path);
}
