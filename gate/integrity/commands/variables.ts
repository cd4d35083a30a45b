// What a script's variables may hold, as far as its own text says. What stays unknown is read as a wildcard.

const MOST_VALUES = 50;
const VARIABLE = /\$(\w+)|^\{\}$/;
const UNKNOWN = /\$\([^()]*\)\/?|`[^`]*`\/?|\$[\w@]*|\*[*/]*|\?|\[[^\]/]*\]|\{[^}]*\}/;

export class Variables {
  readonly #values = new Map<string, string[]>();
  /** What a `find` on this line looks for. */
  #found: string[] = [];

  /** Starts a line, and gives it with each `${NAME:-value}` as the plain variable. */
  beginLine(line: string): string {
    this.#found = [];
    return line.replace(/\$\{(\w+):?[-=]([\w./-]*)\}/g, (_, name: string, value: string) => {
      this.#bind(name, [value, '$']);
      return `\${${name}}`;
    });
  }

  /** Notes what a loop, an assignment or a `find` offers to later commands. */
  learn(words: string[]): void {
    const [program, first = '', , ...items] = words;
    if (program === 'for') this.#bind(first, items);
    const assignment = /^(?:export )?(\w+)=(\S+)$/.exec(words.join(' '));
    if (assignment) this.#bind(assignment[1] ?? '', assignment.slice(2));
    if (program !== 'find') return;
    const names = words.filter((_, at) => /^-i?name$/.test(words[at - 1] ?? ''));
    this.#found = (names.length > 0 ? names : ['']).map((name) => `${first}/*${name}`);
  }

  /** The command once for each value of its first variable that has some. */
  expand(words: string[]): string[][] {
    for (const [at, word] of words.entries()) {
      const [variable, name = ''] = VARIABLE.exec(word) ?? [];
      const values = this.#values.get(name) ?? (variable === word ? this.#found : []);
      if (variable && values.length > 0)
        return values.map((value) =>
          words.with(
            at,
            word.replace(variable, () => value),
          ),
        );
    }
    return [words];
  }

  #bind(name: string, values: string[]): void {
    // A lone `$` starts a substitution, whose words are commands of their own.
    if (values[0] === '$') return;
    this.#values.set(name, [...new Set([...(this.#values.get(name) ?? []), ...values])].slice(0, MOST_VALUES));
  }
}

/** The literal pieces of a path, in order. There are several if a part of it is only known at run time. */
export function knownPartsOf(path: string): string[] {
  return path.split(UNKNOWN);
}

export function hasParts(path: string, [start = '', ...rest]: string[]): boolean {
  const end = rest.pop() ?? '';
  let from = start.length;
  for (const part of rest) {
    const at = path.indexOf(part, from);
    if (at < 0) return false;
    from = at + part.length;
  }
  return path.startsWith(start) && path.slice(from).endsWith(end);
}
