import { posix } from 'node:path';
import type { Reach } from '../commands/reach.ts';
import type { Files } from '../files.ts';

const variants = (stem: string): string[] => ['js', 'mjs', 'cjs', 'ts', 'mts'].map((type) => `${stem}.config.${type}`);

/** Configuration at the root that may hand over to other files, by the tool that reads it. */
export const INCLUDERS = {
  jest: [...variants('jest'), 'jest.config.json', 'package.json'],
  vitest: [...variants('vitest'), ...variants('vite')],
  mocha: ['json', 'jsonc', 'yml', 'yaml', 'js', 'cjs'].map((type) => `.mocharc.${type}`),
  eslint: [...variants('eslint'), '.eslintrc.json', '.eslintrc.js', '.eslintrc.cjs'],
  tsc: ['tsconfig.json'],
};

const SETTING =
  /\b(?:setupFiles\w*|globalSetup|testEnvironment|preset|extends)["']?\s{0,9}:\s{0,9}(\[[^\]]{0,2000}\]|["'][^"']{1,200})/g;
const MOCHA_SETTING = /\b(?:require|file)["']?:\s{0,9}(\[[^\]]{0,2000}\]|.{1,200})/g;
/** Configuration imports the product too, so only what is named like more configuration counts. */
const IMPORT = /(?:from |require\()["'](\.\/[\w./-]{0,200}(?:conf|rules|base|shared|preset|lint)[\w./-]{0,200})["']/g;

/** Whether the configuration of a tool that is run loads this file: a setup file, or settings that it extends. */
export async function isIncluded(path: string, { programs }: Reach, files: Files): Promise<boolean> {
  const stem = (name: string): string => posix.normalize(name).replace(/\.(?:[cm]?[jt]sx?|json)$/, '');
  if (stem(path) === path) return false;
  const loads = async ([tool, names]: [string, string[]]): Promise<boolean> => {
    const text = programs.has(tool) ? (await files.allAtBase(names)).join('\n') : '';
    return [tool === 'mocha' ? MOCHA_SETTING : SETTING, IMPORT]
      .flatMap((pattern) => [...text.matchAll(pattern)])
      .flatMap(([, value = '']) => value.replaceAll('<rootDir>', '.').match(/[\w./-]*[./][\w./-]*/g) ?? [])
      .some((name) => stem(name) === stem(path));
  };
  return (await Promise.all(Object.entries(INCLUDERS).map(loads))).includes(true);
}
