interface Rule {
  targets: string[];
  prerequisites: string[];
  lines: string[];
}

/** The part of a Makefile or justfile that bears on some of its targets. */
interface MakeView {
  /** The rules, variables and directives that decide what they do. */
  lines: string[];
  /** Their recipes, as a shell script. */
  script: string;
  includes: string[];
  phony: string[];
  /** Those whose recipe is left out once a file or folder has their name. */
  fileTargets: string[];
}

const ASSIGNMENT = /^(?:(?:export|override) )?([\w.-]+) ?[:+?!]{0,2}= ?(.*)/;
const GLOBAL =
  /^(?:\.(?:IGNORE|ONESHELL|SHELLFLAGS|DEFAULT_GOAL|RECIPEPREFIX)\b|SHELL\b|MAKEFLAGS\b|export\b|set\b|-?include\b)/;
const REFERENCE = /\$[({]([\w.-]+)|\{\{ ?(\w+)/g;

/** An empty name stands for the default target. */
export function makeView(text: string, names: Iterable<string>): MakeView {
  const { rules, settings } = parseMakefile(text);
  const first = rules.find(({ targets }) => !targets[0]?.startsWith('.'))?.targets[0] ?? '';
  const wanted = new Set([...names].map((name) => name || first));
  const reached = new Set<Rule>();
  for (const name of wanted) {
    for (const rule of rules.filter(({ targets }) => targets.includes(name))) {
      reached.add(rule);
      for (const prerequisite of rule.prerequisites) wanted.add(prerequisite);
    }
  }
  const lines = new Set(
    [...reached].flatMap((rule) => rule.lines).concat(settings.filter((line) => GLOBAL.test(line))),
  );
  const values = new Map<string, string>([['MAKE', 'make']]);
  for (const line of lines) {
    for (const [, make, just] of line.matchAll(REFERENCE)) {
      for (const setting of settings.filter((each) => ASSIGNMENT.exec(each)?.[1] === (make ?? just))) {
        lines.add(setting);
        values.set(make ?? just ?? '', ASSIGNMENT.exec(setting)?.[2] ?? '');
      }
    }
  }
  const recipes = [...reached].flatMap((rule) => rule.lines.slice(1)).map((line) => line.replace(/^[@+-]+/, ''));
  const phony = phonyTargets(rules, settings);
  const canBeSkipped = ({ prerequisites, lines }: Rule): boolean =>
    lines.slice(1).some((line) => !/^@?mkdir /.test(line)) && !prerequisites.some((name) => phony.includes(name));
  return {
    phony,
    fileTargets: [...reached]
      .filter(canBeSkipped)
      .flatMap(({ targets }) => targets.filter((name) => wanted.has(name) && !phony.includes(name))),
    lines: [...lines],
    script: recipes.join('\n').replace(/\$[({]([\w.-]+)[)}]/g, (_, name) => values.get(name) ?? `$${name}`),
    includes: settings.flatMap((line) => /^-?include (.*)/.exec(line)?.[1]?.split(' ') ?? []),
  };
}

function phonyTargets(rules: Rule[], settings: string[]): string[] {
  const assignments = settings.map((line) => ASSIGNMENT.exec(line) ?? []);
  const expand = (word: string): string[] =>
    word.startsWith('$')
      ? assignments.flatMap(([, name, value = '']) => (name === word.slice(2, -1) ? value.split(' ') : []))
      : [word];
  return rules.flatMap(({ targets, prerequisites }) => (targets[0] === '.PHONY' ? prerequisites.flatMap(expand) : []));
}

function parseMakefile(text: string): { rules: Rule[]; settings: string[] } {
  const rules: Rule[] = [];
  const settings: string[] = [];
  let rule: Rule | undefined;
  for (const raw of text.replaceAll('\\\n', ' ').split('\n').slice(0, 20_000)) {
    const line = raw
      .replace(/\s+/g, ' ')
      .replace(/(?:^| )#.*/, '')
      .trim();
    if (!line) continue;
    const colon = line.indexOf(':');
    if (rule && (/^\s/.test(raw) || /^(?:ifn?(?:eq|def)|else|endif)\b/.test(line))) {
      rule.lines.push(line);
    } else if (colon > 0 && !ASSIGNMENT.test(line) && !GLOBAL.test(line)) {
      rule = {
        targets: line.slice(0, colon).trim().split(' '),
        prerequisites: line
          .slice(colon + 1)
          .split(' ')
          .filter(Boolean),
        lines: [line],
      };
      rules.push(rule);
    } else {
      rule = undefined;
      settings.push(line);
    }
  }
  return { rules, settings };
}
