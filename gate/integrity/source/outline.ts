import { aliasesOf, type Defaults, defaultsOf } from './aliases.ts';
import { claimsOf } from './claims.ts';
import { withoutModifiers } from './growth.ts';
import { type Header, headerOf, markSwitches } from './headers.ts';
import type { Language } from './languages.ts';
import { alteredBy, assignedBy, CONTROL, definedBy, parametersOf, runsInline, type Use, usesOf } from './names.ts';
import { type Binding, Scope } from './scope.ts';
import { importedStandIns, mockedModules, patchedBy } from './stand-ins.ts';
import { Stops } from './stops.ts';
import {
  blocksOf,
  childrenOf,
  descend,
  keyOf,
  markedShape,
  type Node,
  type Statement,
  shapeOf,
  shortShape,
  statementOf,
} from './tree.ts';

/** Something that decides whether code runs, or whether its failure counts. */
export interface Guard {
  key: string;
  at: Statement;
}

/** One statement, with all that decides what it proves. */
export interface Fact {
  kind: 'assertion' | 'cases' | 'declaration' | 'step';
  at: Statement;
  key: string;
  /** The keys of other code that it can take the place of. */
  aliases: string[];
  guards: Guard[];
  assigns: string[];
  uses: (Use & { binding: Binding | undefined })[];
  /** The outermost function or variable that it is part of. */
  owner: string | undefined;
  /** It runs only if something calls the function that it is in. */
  deferred: boolean;
}

export interface Test {
  /** With the names of its suites in front. */
  name: string;
  guards: Guard[];
  facts: Fact[];
}

export interface Outline {
  tests: Test[];
  /** The facts outside every test: helpers, hooks and tables, or all of a test that is a plain script. */
  shared: Fact[];
  /** Tests and suites that make the runner leave the others out. */
  focused: Statement[];
}

interface Context {
  scope: Scope;
  suites: string[];
  guards: Guard[];
  deferred: boolean;
  test?: Test;
  owner?: string | undefined;
  /** Inside `pytest.raises`, `expect(() => …)` or the like. */
  asserted?: boolean;
  inherits?: boolean;
  defaults?: Defaults | undefined;
}

/** Keeps a file of nothing but early returns from taking quadratic time. */
const MOST_GUARDS = 100;
const HARMLESS_WRAPPER =
  /^(?:\{\}|finally\b|unsafe\b|namespace\b|using\(|(?:async )?with\b(?!.*(?:suppress|[rR]aises|patch))|\w+\.Run\(|(?:await )?t\.test\(""(?:,async)?[ ,](?!\{)|(?:var _=|assertAll\b))/;

export function outlineOf(statements: Statement[], path: string, language: Language): Outline {
  return new Outliner(statements, path, language).outline;
}

class Outliner {
  readonly outline: Outline = { tests: [], shared: [], focused: [] };
  readonly #path: string;
  readonly #language: Language;
  readonly #stops: Stops;
  readonly #mocked: Set<string>;

  constructor(statements: Statement[], path: string, language: Language) {
    this.#path = path;
    this.#language = language;
    this.#stops = new Stops(statements, language);
    this.#mocked = mockedModules(statements);
    const scope = new Scope(undefined, { deferred: false, inTest: false });
    this.#block(statements, { scope, suites: [], guards: [], deferred: false });
  }

  #block(body: Statement[], context: Context): void {
    const { scope } = context;
    const ran = body.map((statement) => scope.declare(this.#namesSetBy(statement, scope), statement));
    // What a hook patches, it patches for every test beside it.
    for (const each of body.filter((hook) => this.#language.hook.test(markedShape(hook))).flatMap(descend))
      scope.declare(patchedBy(each.nodes, shortShape(each)), each)();
    const silencers = context.test || context.deferred ? [] : body.map((each) => this.#stops.ofNeighbours(each));
    const silenced = silencers.flatMap((at) => (at ? [{ key: keyOf(at.nodes), at }] : []));
    const around = [...context.guards, ...silenced.slice(0, MOST_GUARDS)];
    let guards = around;
    body.forEach((statement, index) => {
      if (/^(?:case|default)$/.test(statement.nodes[0]?.text ?? '')) guards = around;
      const header = headerOf(statement, this.#language);
      const next = body[index + 1];
      const rescue = next?.nodes[0]?.text === 'rescue' ? [{ key: 'rescue', at: next }] : [];
      const here = { ...context, guards: [...guards, ...rescue] };
      if (header) this.#header(header, statement, here);
      else this.#statement(statement, next, here);
      const stop = !header && guards.length < MOST_GUARDS && this.#stops.ofFollowing(statement);
      if (stop) guards = [...guards, { key: `after ${outlineKey(statement.nodes)}`, at: stop }];
      ran[index]?.();
    });
  }

  #namesSetBy(statement: Statement, scope: Scope): string[] {
    const language = this.#language;
    const isFlat = language.syntax.statements === 'indentation';
    return (isFlat ? runsInline(statement) : [statement]).flatMap((each) => {
      const shape = shortShape(each);
      if (language.imports.test(shape)) return importedStandIns(each, this.#path, this.#mocked);
      if (language.noise.test(shape)) return [];
      const altered = alteredBy(shape, (name) => scope.find(name, true) !== undefined);
      return (
        definedBy(each, shape, language) ?? [
          ...assignedBy(each.nodes, shape),
          ...patchedBy(each.nodes, shape),
          ...altered,
        ]
      );
    });
  }

  #header(header: Header, statement: Statement, outer: Context): void {
    if (header.focused) this.outline.focused.push(statement);
    const guards = [...outer.guards, ...header.switches, ...this.#replacement(header, statement, outer)];
    const context = { ...outer, guards, suites: [...outer.suites, header.name] };
    if (header.kind === 'suite') {
      context.inherits = /^class \w+\((?!object\))\w/.test(shortShape(statement));
    } else if (!outer.test) {
      // unittest collects only the methods of a subclass of TestCase.
      const loose = outer.inherits ? [] : [{ key: 'outside a TestCase', at: statement }];
      context.test = { name: context.suites.join(' > '), guards: [...guards, ...loose], facts: [] };
      context.guards = [];
      this.outline.tests.push(context.test);
    }
    for (const cases of header.cases) this.#record('cases', cases, context);
    const bodies = blocksOf(statement.nodes);
    if (bodies.length === 0 && statement.nodes.some(({ text }) => text === '=' || text === '=>'))
      this.#record('assertion', statement, context);
    this.#enter(statement, context, header.kind === 'test');
  }

  /** A later definition of this test's name, or a home-made `test` function. */
  #replacement({ name }: Header, statement: Statement, { scope }: Context): Guard[] {
    if (!this.#language.redefines) return [];
    if (this.#language.calls) {
      const callee = statement.nodes.find(({ text }) => text !== 'await')?.text ?? '';
      const at = scope.find(callee, true)?.at;
      return at ? [{ key: `own ${this.#language.imports.test(shortShape(at)) ? 'import' : keyOf(at.nodes)}`, at }] : [];
    }
    const later = [name, `${name}.__test__`].map((each) => scope.find(each, true)?.at);
    return later.flatMap((at) => (at && at.start > statement.start ? [{ key: 'redefined', at }] : []));
  }

  #statement(statement: Statement, next: Statement | undefined, context: Context): void {
    const language = this.#language;
    const shape = shortShape(statement);
    if (language.imports.test(shape) || language.silencer?.test(shape)) return;
    const defined = definedBy(statement, shape, language);
    const assigns = defined ? [] : assignedBy(statement.nodes, shape);
    const isControl = CONTROL.test(shape);
    const asserts = !defined && language.assertion.test(shape);
    const marks = language.syntax.bareHeaders || language.sketched ? markSwitches(statement, language) : [];
    if (language.sketched) for (const mark of statement.marks) this.#record('step', mark, context);
    const marked = { ...context, guards: [...context.guards, ...marks] };
    const provesNothing =
      language.noise.test(shape) || runsInline(statement).at(-1) === this.#stops.ofNeighbours(statement);
    if (!defined && !provesNothing && !/^(?:try|finally)?\{\}$/.test(shape)) {
      const fails = () =>
        /^(?:else )?if\b/.test(shape) &&
        childrenOf(statement).some((inner) => language.assertion.test(shortShape(inner)));
      const kind = assigns.length > 0 ? 'declaration' : 'step';
      this.#record(asserts || context.asserted || fails() ? 'assertion' : kind, statement, marked, assigns);
    }
    const name = defined ?? assigns[0];
    const wraps = /^try\b/.test(shape)
      ? /^(?:catch|except)$/.test(next?.nodes[0]?.text ?? '')
      : !HARMLESS_WRAPPER.test(shape);
    const owner = context.owner ?? name;
    const defaults = defined ? defaultsOf(statement.nodes) : undefined;
    for (const nodes of defaults?.values() ?? [])
      this.#record('declaration', statementOf(nodes), { ...context, owner });
    if (blocksOf(statement.nodes).length === 0) return;
    const key = name ? `in ${name}` : outlineKey(claimsOf(statement, language)[0] ?? []);
    const inner: Context = {
      ...marked,
      guards: wraps ? [...marked.guards, { key, at: statement }] : marked.guards,
      owner,
      defaults: defaults ?? context.defaults,
      asserted: context.asserted || asserts,
      deferred: context.deferred || (!isControl && (name !== undefined || language.hook.test(shape))),
    };
    this.#enter(statement, inner, !isControl);
  }

  #enter(statement: Statement, context: Context, deferred: boolean): void {
    const bodies = blocksOf(statement.nodes);
    if (bodies.length === 0) return;
    const parameters = parametersOf(
      statement.nodes,
      definedBy(statement, shortShape(statement), this.#language) !== undefined,
    );
    const inTest = context.test !== undefined;
    const outer = new Scope(context.scope, { deferred, inTest });
    // pytest fills a parameter from the fixture of that name.
    const isFixture = (name: string) =>
      context.scope.find(name, true)?.at?.marks.some((mark) => /\bfixture\b/.test(shortShape(mark)));
    outer.declare(parameters.filter((name) => !isFixture(name)))();
    for (const { body } of bodies)
      this.#block(body, { ...context, scope: new Scope(outer, { deferred: false, inTest }) });
  }

  #record(kind: Fact['kind'], at: Statement, context: Context, assigns: string[] = []): void {
    const { guards, deferred, scope, defaults } = context;
    const owner = context.owner ?? assigns[0];
    for (const nodes of kind === 'assertion' ? claimsOf(at, this.#language) : [withoutModifiers(at.nodes)]) {
      const uses = usesOf(nodes)
        .filter(({ name }) => !assigns.includes(name))
        .map((use) => ({ ...use, binding: scope.find(use.name) }));
      const aliases = aliasesOf({ ...at, nodes }, defaults);
      const fact = { kind, at, key: keyOf(nodes), aliases, guards, assigns, uses, owner, deferred };
      (context.test?.facts ?? this.outline.shared).push(fact);
    }
  }
}

/** A statement's shape without the contents of its tables, which may grow. */
function outlineKey(nodes: Node[]): string {
  const hollow = (list: Node[]): Node[] =>
    list.map((node, index) => {
      if (node.kind !== 'group') return node;
      const isTable = node.text !== '(' || list[index - 1]?.text === 'in';
      return { ...node, items: isTable ? [] : hollow(node.items) };
    });
  return shapeOf(hollow(nodes));
}
