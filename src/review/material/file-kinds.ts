import { AGENT_CONFIG_FOLDERS } from '../../agy/index.ts';

// What is known about files by their names.

/** Anything in these may be a secret, whether or not it looks like one, so no model sees them at all. */
const CREDENTIALS =
  /(?:^|\/)(?:\.env(?:[._-][^/]*)?|[^/]+\.env|\.envrc|\.dev\.vars|\.netrc|\.pgpass|\.pypirc|\.htpasswd|\.git-credentials|\.aws\/credentials|id_(?:rsa|dsa|ecdsa|ed25519)|[^/]+\.(?:pem|key|p12|pfx|jks|keystore|tfstate))$/i;
const TEMPLATE = /[./_-](?:example|sample|template|dist)(?:\.env)?$|^(?:example|sample)\.env$/i;
const LOCK_FILE =
  /(?:^|\/)(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum|(?:yarn|bun|Cargo|poetry|uv|Pipfile|Gemfile|composer|flake|pubspec)\.lock)$/;
const TEST_OR_DOCS =
  /(?:^|\/)(?:tests?|__tests__|spec|fixtures|testdata|examples?|docs?)\/|[._](?:test|spec)\.|\.(?:md|rst)$/i;
const OTHER_SOURCE = /\.(?:kt|swift|scala|ps1|sql|lua|pl|html?|vue|svelte|json|ya?ml|toml|xml|tf)$/i;

export const INSTRUCTION_FILE = /(?:^|\/)(?:AGENTS|GEMINI)\.md$/i;
/** What agy would run. Case is ignored, as on macOS. */
const AGENT_NAMES = [...AGENT_CONFIG_FOLDERS, '.gemini', '.mcp.json'];
/** These would lead out of a folder. */
const UNSAFE_NAMES = ['.git', '..', '.', ''];

/** Whether a reviewer's snapshot may hold the file. */
export function isAdmitted(path: string): boolean {
  return !holdsCredentials(path) && !hasPart(path, AGENT_NAMES) && !hasPart(path, UNSAFE_NAMES);
}

/** Whether agy would run or obey the file. */
export function steersAgents(path: string): boolean {
  return hasPart(path, AGENT_NAMES) || INSTRUCTION_FILE.test(path);
}

function hasPart(path: string, names: string[]): boolean {
  return path.split('/').some((name) => names.includes(name.toLowerCase()));
}

export function holdsCredentials(path: string): boolean {
  return CREDENTIALS.test(path) && !TEMPLATE.test(path);
}

export function isLockFile(path: string): boolean {
  return LOCK_FILE.test(path);
}

export function isTestOrDocs(path: string): boolean {
  return TEST_OR_DOCS.test(path);
}

export function isOtherSource(path: string): boolean {
  return OTHER_SOURCE.test(path);
}
