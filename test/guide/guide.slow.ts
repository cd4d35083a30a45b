// A `console` block of the guide is run, and its output compared. A block marked `played` is run too, and one marked
// `file=PATH` is written there. A block marked `recorded` comes from another project, and is left alone.
import { readdirSync, readFileSync } from 'node:fs';
import { execa } from 'execa';
import { quote } from 'shell-quote';
import { expect, test } from 'vitest';
import { packageFile } from '../../base/package.ts';
import { simulate } from '../support/agy.ts';
import { BIN, cli } from '../support/cli.ts';
import { CHAPTERS, type Chapter } from './chapters.ts';

const BLOCK = /^```(.*)\n((?:.*\n)*?)```$/gm;
const COMMAND = /^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm;
const PROGRESS = /^\[[\w-]+\] .*\n/gm;
const NEXT_STEPS = /^Next +agy-gate .*\n( +.*\n)*/gm;

/** Without what differs from run to run: ids, times, sizes, and the frames and blank lines of Node's own messages. */
const steady = (page: string): string =>
  page
    .replace(/(?<=\w-)[\da-f]{4}\b|\b[\da-f]{7,}\b|\b[\d.]+m?s\b|[\d,]+ tokens/g, '_')
    .replace(/^ *│( +at .*| *)\n/gm, '');

const writing = (path: string, text: string) => `mkdir -p "$(dirname ${path})"; printf %s ${quote([text])} >${path}\n`;

function scriptOf(page: string, { files, prepare = '' }: Chapter): string {
  const start = Object.entries(files ?? {}).map(([path, text]) => writing(path, text));
  const project = `git init -q shop; cd shop\n${start.join('')}${prepare}\ngit add .; git commit -qm Start\n`;
  const blocks = [...page.matchAll(BLOCK)].map(([, info = '', text = '']) => {
    const file = /file=(\S+)/.exec(info)?.[1];
    if (file) return writing(file, text);
    if (info === 'console') return text.replace(COMMAND, (_, line) => `{ ${line}\n} 2>&1; printf '\\0'\n`);
    return info.endsWith(' played') ? text : '';
  });
  return `agy-gate() { node ${quote([BIN])} "$@"; }\n${files ? project : ''}${blocks.join('')}`;
}

async function play(page: string, chapter: Chapter): Promise<string> {
  const { AGY_GATE_HOME: _default, ...agy } = simulate({ turns: chapter.turns }).env;
  // So that a busy machine finishes the same probes.
  await cli(['config', 'set', 'probe_time', '5m'], { env: agy, ownProcess: true });
  const { GUIDE_REGISTRY, GUIDE_CERTIFICATES } = process.env;
  const npm = { npm_config_registry: GUIDE_REGISTRY, NODE_EXTRA_CA_CERTS: GUIDE_CERTIFICATES };
  const { stdout } = await execa('bash', ['-c', scriptOf(page, chapter)], {
    cwd: agy.HOME,
    env: { ...agy, ...npm, NO_COLOR: '1' },
    input: '',
  });
  const shown = chapter.showsNext ? stdout : stdout.replace(NEXT_STEPS, '');
  const printed = shown.replaceAll(agy.HOME, '/home/you').split('\0');
  const output = () => (printed.shift() ?? '').replace(PROGRESS, '').replace(/ +$/gm, '');
  return page.replace(BLOCK, (block, info, text: string) =>
    info === 'console' ? `\`\`\`console\n${text.replace(COMMAND, (_, line) => `$ ${line}\n${output()}`)}\`\`\`` : block,
  );
}

test.for(readdirSync(packageFile('docs/guide')))('%s prints what it says', async (name) => {
  const path = packageFile(`docs/guide/${name}`);
  const page = readFileSync(path, 'utf8');
  const chapter = CHAPTERS[name];
  if (!chapter) throw new Error(`chapters.ts has no entry for ${name}.`);
  const played = await play(page, chapter);
  await expect(steady(played) === steady(page) ? page : played).toMatchFileSnapshot(path);
  // The prose rests on these, so --update cannot change them.
  expect(played.match(/(?<!recorded\n.*\n)^[A-Z]{4,}(?: [A-Z]{4,})?\b/gm) ?? []).toEqual(chapter.verdicts);
});
