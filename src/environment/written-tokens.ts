import { readFileSync, rmSync } from 'node:fs';
import { isWithin, lstatIfPresent } from '../../base/files.ts';
import { onDisk } from '../../base/git/path-bytes.ts';
import { passedVariables } from '../../base/sandbox/environment.ts';
import { mayHoldToken, passwordsInAddresses, readSettings, secretsIn } from '../../base/sandbox/home/settings.ts';
import type { HomeLayers } from '../../base/sandbox/policy.ts';
import { eraseKeys } from '../../base/secrets/erase.ts';
import { takeInventory } from './inventory.ts';
import type { Site } from './site.ts';

const SETTINGS = /(^|\/)(\.npmrc|\.yarnrc|\.yarnrc\.yml|bunfig\.toml|\.netrc|pip\.conf|uv\.toml)$/;
const IN_A_PACKAGE = /(^|\/)(node_modules|site-packages)\//;
const REFERENCE = /^\$\{/;
/** Not a word, a path or an address. */
const DISTINCTIVE = /^(?![/~.]|.*:\/\/)\S{16,}$/;

/**
 * The base's setup may write a credential down, as CI scripts often do. Package settings that hold one are removed,
 * and a token that only setup gets, from a variable or the user's settings, is overwritten wherever it has landed.
 */
export async function removeWrittenTokens(site: Site, { keep }: HomeLayers): Promise<void> {
  const { workspace, plan } = site;
  // A tracked file is put back in any case.
  const { untracked } = await workspace.snapshot();
  const output = takeInventory(workspace.root, [...workspace.spared, ...untracked])
    .map(([path]) => path)
    .filter((path) => !plan.copy.some((copied) => isWithin(copied, path)));
  const tokens = [...new Set(tokensOfSetup(site))].flatMap(spellingsOf);
  for (const path of output) {
    const file = onDisk(workspace.root, path);
    const isSettings = SETTINGS.test(path) && !IN_A_PACKAGE.test(path) && lstatIfPresent(file)?.isFile();
    if (isSettings && mayHoldToken(readFileSync(file, 'utf8'))) rmSync(file);
    else if (tokens.length > 0) eraseKeys(file, tokens);
  }
  if (keep !== undefined && tokens.length > 0)
    for (const [path] of takeInventory(keep, ['home'])) eraseKeys(onDisk(keep, path), tokens);
}

function tokensOfSetup(site: Site): string[] {
  const policy = site.sandbox();
  if (!policy) return [];
  const given = passedVariables(site.env, policy);
  const ofVariables = Object.entries(passedVariables(site.env, { ...policy, packageSettings: true }))
    .filter(([name, value]) => value !== given[name])
    .flatMap(([, value]) => passwordsInAddresses(value) ?? value.trim());
  const ofSettings = [...readSettings({ credentials: true }).values()].flatMap(secretsIn);
  return [...ofVariables, ...ofSettings].filter((value) => value !== '' && !REFERENCE.test(value));
}

/** A short password may be an honest word elsewhere, so it is only looked for in an address. */
function spellingsOf(token: string): (string | RegExp)[] {
  const forms = [...new Set([token, encodeURIComponent(token)])];
  if (DISTINCTIVE.test(token)) return [...forms, ...inBase64(token)];
  return forms.map((form) => new RegExp(`(?<=://[^/@\\s]{0,99}:)${form.replace(/\W/g, '\\$&')}(?=@)`, 'g'));
}

/** The part that is the same whatever surrounds it, as the user's name does in a header, at each of three offsets. */
function inBase64(token: string): string[] {
  const bytes = Buffer.from(token);
  return [0, 1, 2].map((start) => bytes.toString('base64', start, bytes.length - ((bytes.length - start) % 3)));
}
