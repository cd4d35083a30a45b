import { existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Document, isMap, isNode, isScalar, parseDocument, type YAMLMap } from 'yaml';
import * as z from 'zod';
import { replaceFile } from '../../base/files.ts';
import { describeIssues } from '../../base/json.ts';
import { usageError } from '../../base/outcome.ts';
import { stateFolder } from '../state/folders.ts';
import { whileLocked } from '../state/lock.ts';
import { loadConfig, REPOSITORY_CONFIG, userConfigFile } from './load.ts';
import { type Config, RepositoryConfigSchema, UserConfigSchema } from './schema.ts';
import { parseYaml, readText, readYamlFile } from './yaml.ts';

export interface Setting {
  key: keyof Config;
  /** Null where neither file sets it. */
  value: NonNullable<Config[keyof Config]> | null;
  source: 'repository' | 'user' | 'default';
  description?: string;
}

const CODE = 'bad_config';
export const SETTING_KEYS = UserConfigSchema.keyof().options.filter((key) => key !== 'version');

/** Every setting as a job in the repository at `root` would find it, before flags. */
export async function readSettings(root?: string): Promise<Setting[]> {
  const config = await loadConfig(root);
  const file = root === undefined ? undefined : join(root, REPOSITORY_CONFIG);
  const own = file && existsSync(file) ? await readYamlFile(file, RepositoryConfigSchema, CODE) : {};
  return SETTING_KEYS.map((key) => ({
    key,
    value: config[key] ?? null,
    source: key in own ? 'repository' : key in config ? 'user' : 'default',
    description: UserConfigSchema.shape[key].description,
  }));
}

/** Takes a key as a flag spells it, too. */
export function settingKey(name: string): keyof Config {
  const key = SETTING_KEYS.find((each) => each === name.toLowerCase().replaceAll('-', '_'));
  if (key) return key;
  throw usageError('unknown_setting', `There is no setting "${name}". Give one of: ${SETTING_KEYS.join(', ')}.`);
}

/** Sets a key in the user's file from words on a command line. Several words make a list. */
export async function setSetting(name: string, words: string[]): Promise<{ key: keyof Config; value: unknown }> {
  const key = settingKey(name);
  const value = parseValue(key, words);
  await editUserFile((document) => {
    const [before, after] = [document.get(key, true), document.createNode(value)];
    if (isNode(before)) Object.assign(after, { comment: before.comment, commentBefore: before.commentBefore });
    document.set(key, after);
  });
  return { key, value };
}

/** Removes a key from the user's file, even one that is misspelt there. Comments above it stay. */
export async function unsetSetting(name: string): Promise<void> {
  await editUserFile((document) => {
    const key = document.has(name) ? name : settingKey(name);
    if (isMap(document.contents) && document.has(key)) removePair(document, document.contents, key);
  });
}

function removePair(document: Document, map: YAMLMap, key: string): void {
  const at = map.items.findIndex((pair) => isScalar(pair.key) && pair.key.value === key);
  const [removed, next] = [map.items.splice(at, 1)[0]?.key, map.items[at]?.key];
  const comment = isNode(removed) && removed.commentBefore;
  if (comment && isNode(next)) next.commentBefore = [comment, next.commentBefore].filter(Boolean).join('\n');
  else if (comment) document.comment = [comment, document.comment].filter(Boolean).join('\n');
}

/** A word is text wherever the key takes text, so `verify true` names a command and `network true` does not. */
function parseValue(key: keyof Config, words: string[]): unknown {
  const [word = ''] = words;
  const readings: unknown[] = words.length === 1 ? [word] : [words];
  if (words.length === 1 && /^(true|false|\d{1,9})$/.test(word))
    readings.push(word === 'true' || (word !== 'false' && Number(word)));
  const results = readings.map((reading) => UserConfigSchema.shape[key].safeParse(reading));
  const accepted = results.find(({ success }) => success);
  if (accepted) return accepted.data;
  const cause = results.slice(-1).flatMap(({ error }) => (error ? describeIssues(error) : []));
  throw usageError('bad_setting', `${key} cannot be "${words.join(' ')}". ${cause.join('; ')}.`);
}

/** The file is replaced whole, and only by one that is valid. */
async function editUserFile(edit: (document: Document) => void): Promise<void> {
  const file = userConfigFile();
  await whileLocked(join(stateFolder('locks'), 'user-config'), async () => {
    // With no file, loading is what notices one that is misnamed.
    const before = existsSync(file) ? await readText(file, CODE) : await loadConfig().then(() => '');
    parseYaml(before, file, z.record(z.string(), z.unknown()), CODE);
    const document: Document = parseDocument(before.replaceAll('\r\n', '\n'));
    if (!isMap(document.contents)) document.contents = emptyMapFor(document);
    else if (document.contents.items.length === 0) document.contents.flow = false;
    edit(document);
    const after = document.toString({ lineWidth: 0, flowCollectionPadding: false });
    parseYaml(after, file, UserConfigSchema, CODE);
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    replaceFile(file, before.includes('\r\n') ? after.replaceAll('\n', '\r\n') : after);
  });
}

function emptyMapFor(document: Document): YAMLMap {
  const { comment, commentBefore } = document.contents ?? {};
  return Object.assign(document.createNode({}), { commentBefore: commentBefore ?? comment });
}
