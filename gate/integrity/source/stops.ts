import { headerOf } from './headers.ts';
import type { Language } from './languages.ts';
import { definedBy, runsInline, usesOf } from './names.ts';
import { childrenOf, descend, markedShape, type Statement, shortShape } from './tree.ts';

const RETURNS = /(?:^|[^\w.])(?:return|goto)\b|^yield$/;
const LEAVES_LOOP = /^(?:continue|break)\b/;
const LOOP = /^(?:for|while|loop|do|switch|select)\b/;

/** Finds the statements of one file that keep other code from running. */
export class Stops {
  readonly #language: Language;
  /** The file's own functions that skip or exit. */
  readonly #helpers = new Set<string>();

  constructor(statements: Statement[], language: Language) {
    this.#language = language;
    for (const statement of statements.flatMap((top) => [top, ...childrenOf(top)])) {
      const name = definedBy(statement, shortShape(statement), language);
      if (!name || headerOf(statement, language)) continue;
      const body = childrenOf(statement).flatMap(runsInline);
      if (body.some((inner) => this.skips(inner))) this.#helpers.add(name);
    }
  }

  skips(statement: Statement): boolean {
    const shape = shortShape(statement);
    const { skip, exit } = this.#language;
    if (skip.test(shape) || exit?.test(shape)) return !headerOf(statement, this.#language);
    return this.#helpers.has(/^(?:await |self\.)?(\w+)\(/.exec(shape)?.[1] ?? '');
  }

  /** What in this statement can end the test or function before the statements after it. */
  ofFollowing(statement: Statement): Statement | undefined {
    const inline = runsInline(statement);
    const skip = inline.find((inner) => this.skips(inner));
    if (skip) return skip;
    if (this.#recovers(statement)) return statement;
    const isLoop = LOOP.test(shortShape(statement));
    const leaves = (shape: string): boolean =>
      (this.#language.leaves ?? RETURNS).test(shape) || (!isLoop && LEAVES_LOOP.test(shape));
    const exit = inline.find((inner) => leaves(shortShape(inner)));
    // `if err != nil { t.Error(err); return }` is a check, not a way around the others.
    const checks = () =>
      usesOf(statement.nodes).length > 0 &&
      inline.slice(1).some((inner) => this.#language.assertion.test(shortShape(inner)));
    return exit && !checks() ? exit : undefined;
  }

  /** Go's way to catch: a deferred `recover()` that fails nothing. */
  #recovers(statement: Statement): boolean {
    const shapes = statement.nodes[0]?.text === 'defer' ? descend(statement).map(shortShape) : [];
    return (
      shapes.some((shape) => shape.includes('recover()')) &&
      !shapes.some((shape) => this.#language.assertion.test(shape))
    );
  }

  /** What in this statement, which stands beside tests, can switch them all off. */
  ofNeighbours(statement: Statement): Statement | undefined {
    return this.whenLoaded(statement).find(
      (inner) => this.skips(inner) || this.#language.silencer?.test(shortShape(inner)),
    );
  }

  /** The parts of a statement that run without any test calling them. */
  whenLoaded(statement: Statement): Statement[] {
    return this.#language.hook.test(markedShape(statement)) ? descend(statement) : runsInline(statement);
  }
}
