import { findRoot, requireRoot } from '../../../../base/git/repository.ts';
import { PASSED } from '../../../../base/outcome.ts';
import { readSettings, type Setting, setSetting, settingKey, unsetSetting } from '../../../config/edit.ts';
import { REPOSITORY_CONFIG, userConfigFile } from '../../../config/load.ts';
import { oneLine } from '../../../render/text.ts';
import { type Define, finish } from '../../command.ts';
import { repoOption } from '../../options.ts';
import { table } from './table.ts';

export const define: Define = (command) => {
  const get = command.command('get', { isDefault: true }).description('Show the settings in force, or one value');
  get
    .argument('[key]', 'a setting, such as model')
    .addOption(repoOption())
    .action(async (name: string | undefined, { repo }: { repo?: string }) => {
      const key = name === undefined ? undefined : settingKey(name);
      const settings = await readSettings(repo === undefined ? findRoot('.') : requireRoot(repo));
      const one = settings.find((setting) => setting.key === key);
      if (one) finish(get, { ...PASSED, ...one }, () => wordsOf(one).map(oneLine).join('\n'));
      else finish(get, { ...PASSED, file: userConfigFile(), settings }, renderAll);
    });

  const set = command.command('set').description('Save a setting in your own file');
  set
    .argument('<key>', 'a setting, such as model')
    .argument('<values...>', 'its value; several make a list')
    .action(async (name: string, words: string[]) => {
      const { key, value } = await setSetting(name, words);
      const settings = await readSettings(findRoot('.')).catch(() => []);
      const overridden = settings.some((setting) => setting.key === key && setting.source === 'repository');
      const caveat = overridden ? ` Here, ${REPOSITORY_CONFIG} overrides it.` : '';
      finish(set, { ...PASSED, key, value, file: userConfigFile() }, ({ file }) =>
        oneLine(`Set ${key} in ${file}.${caveat}`),
      );
    });

  const unset = command.command('unset').description('Remove a setting from your own file');
  unset.argument('<key>', 'a setting, such as model').action(async (key: string) => {
    await unsetSetting(key);
    finish(unset, { ...PASSED, key, file: userConfigFile() }, ({ file }) => oneLine(`${key} is now unset in ${file}.`));
  });
};

function wordsOf({ value }: Setting): string[] {
  return value === null
    ? []
    : [value].flat().map((item) => (typeof item === 'object' ? JSON.stringify(item) : String(item)));
}

function renderAll({ file, settings }: { file: string; settings: Setting[] }): string {
  const rows = settings
    .filter(({ source }) => source !== 'default')
    .flatMap((setting) => {
      const [first = '', ...rest] = wordsOf(setting);
      return [[setting.key, setting.source, first], ...rest.map((word) => ['', '', word])];
    });
  const listing = rows.length > 0 ? table(['KEY', 'FROM', 'VALUE'], rows) : 'Every setting has its default.';
  return `${listing}\n\nYour own file is ${oneLine(file)}`;
}
