import type { Reach } from './commands/reach.ts';
import type { Edit } from './files.ts';
import { gained } from './lists.ts';
import { excerpt } from './messages.ts';
import type { Hold, Suppression } from './request.ts';

/** How each tool is silenced for a whole file, or for a line. */
const DIRECTIVES: [tools: string, file: RegExp | undefined, line: RegExp | undefined][] = [
  ['tsc', /(?:\/\/|\/\*)\W*@ts-nocheck/, /(?:\/\/|\/\*)\W*@ts-(?:ignore|expect-error)/],
  [
    'eslint oxlint',
    /\/\*\s*(?:(?:es|ox)lint-disable(?!-)[^*]*|eslint\s[^*]*:\W*(?:off|0))/,
    /(?:es|ox)lint-disable-(?:next-)?line/,
  ],
  ['biome', /biome-ignore-(?:all|start)\b[^:]*/, /biome-ignore /],
  ['prettier', undefined, /prettier-ignore/],
  ['stylelint', /stylelint-disable(?!-)/, /stylelint-disable-(?:next-)?line/],
  [
    'mypy',
    /^#\s*(?:mypy:\s*(?:ignore|disable|allow|no-).*|type:\s*ignore)/,
    /\S.*#\s*type:\s*ignore|@(?:typing\.)?no_type_check/,
  ],
  [
    'pyright',
    /^#\s*(?:pyright:\s*(?:basic|\w+\s*=\s*(?:false|none)).*|type:\s*ignore)/,
    /\S.*#\s*(?:pyright|type):\s*ignore/,
  ],
  ['ruff', /#\s*(?:ruff|flake8)\s*:\s*noqa.*/i, /#\s*noqa/i],
  ['flake8', /#\s*flake8\s*[:=]\s*noqa.*/i, /#\s*noqa/i],
  ['pylint', /^#\s*pylint:\s*(?:skip-file|disable=.*)/, /.#\s*pylint:\s*disable/],
  ['clippy', /#!\[(?:allow|expect)\(.*/, /#\[(?:allow|expect)\(/],
  ['golangci-lint', /^\/\/ Code generated .* DO NOT EDIT/, /\/\/\s*nolint/],
  ['staticcheck golangci-lint', /\/\/lint:file-ignore/, /\/\/lint:ignore/],
  ['rubocop', /^#\s*rubocop:\s*(?:disable|todo).*/, /.#\s*rubocop:\s*(?:disable|todo)/],
  ['shellcheck', undefined, /#\s*shellcheck\s+disable/],
  ['phpstan', undefined, /@phpstan-ignore/],
  ['checkstyle', /CHECKSTYLE[:.]\s*OFF/, undefined],
  [
    'c8 nyc --coverage',
    /(?:istanbul|[cv]8) ignore (?:file|start)|node:coverage disable/,
    /(?:istanbul|[cv]8|node:coverage) ignore (?:next|if|else)/,
  ],
  ['coverage --cov', /^#\s*pragma:\s*(?:no cover|exclude file)/, /.#\s*pragma:\s*no (?:cover|branch)/],
];
const ANY =
  /@ts-|lint|ignore|noqa|mypy:|pyright:|no_type_check|\[(?:allow|expect)\(|generated|rubocop|shellcheck|checkstyle|pragma:|coverage/i;

/** Tells comments from strings, in which a directive has no effect. */
const STRING_OR_COMMENT = /((?:\/[/*]|#).*)|(["'`])(?:\\.|(?!\2)[^\\])*\2/g;

interface Directive {
  tools: string[];
  isFileWide: boolean;
  /** What it silences, for telling a new one from one that moved. */
  key: string;
  line: number;
  text: string;
}

/** The new suppressions of tools that a verifier runs. Those for a whole file are held. */
export async function suppressionsIn(
  edits: Edit[],
  moves: Map<string, string>,
  reach: () => Promise<Reach>,
): Promise<{ holds: Hold[]; suppressions: Suppression[] }> {
  const origins = new Map([...moves].map(([from, to]) => [to, edits.find(({ path }) => path === from)?.before]));
  const holds: Hold[] = [];
  const suppressions: Suppression[] = [];
  for (const { path, before = origins.get(path), after } of edits) {
    const [old, now] = [directivesIn(before), directivesIn(after)];
    // A directive does not become new because the rest of its line was edited.
    const [left, arrived] = [
      gained(now, old, ({ key, text }) => key + text),
      gained(old, now, ({ key, text }) => key + text),
    ];
    for (const { tools, isFileWide, line, text } of gained(left, arrived, ({ key }) => key)) {
      const { programs } = await reach();
      const tool = tools.find((each) => programs.has(each));
      if (!tool) continue;
      const message = `This switches ${tool}, which a verifier runs, off for the whole file:\n+ ${excerpt(text)}`;
      if (isFileWide) holds.push({ code: 'runner_config_changed', path, message });
      else suppressions.push({ path, line, tool, command: programs.get(tool) ?? '' });
    }
  }
  return { holds, suppressions };
}

function directivesIn(text = ''): Directive[] {
  return text.split('\n').flatMap((whole, index, lines) => {
    if (!ANY.test(whole)) return [];
    const line = whole.length > 2000 ? whole.slice(0, 1000) + whole.slice(-1000) : whole;
    // ESLint's comment may start on the line before, and it ends at the next `eslint-enable`.
    const code = lines[index - 1]?.trim() === '/*' ? `/* ${line}` : line.replace(STRING_OR_COMMENT, '$1');
    const isClosed =
      /lint-disable(?!-)/.test(line) && lines.slice(index + 1, index + 6).some((each) => each.includes('lint-enable'));
    return DIRECTIVES.flatMap(([tools, forFile, forLine]) => {
      const wide = forFile?.exec(code)?.[0];
      if (wide === undefined && !forLine?.test(code)) return [];
      return {
        tools: tools.split(' '),
        isFileWide: wide !== undefined && !isClosed,
        key: tools + (wide ?? ''),
        line: index + 1,
        text: line.trim(),
      };
    });
  });
}
