import { deepKeyOf, type Statement } from './tree.ts';

/** Where a name got its value. */
export interface Binding {
  /** Absent for a parameter. */
  at?: Statement;
  /** An earlier statement in the same scope set it too. */
  again: boolean;
  inTest: boolean;
}

const keys = new WeakMap<Statement, string>();

export function sameBinding(a: Binding, b: Binding): boolean {
  const key = (at?: Statement): string | undefined => {
    if (at && !keys.has(at)) keys.set(at, deepKeyOf([at]));
    return at && keys.get(at);
  };
  return key(a.at) === key(b.at);
}

/** The names set in one block. */
export class Scope {
  readonly #parent: Scope | undefined;
  /** It is the body of a function, which runs after the code around it has. */
  readonly #deferred: boolean;
  readonly #inTest: boolean;
  readonly #sofar = new Map<string, Binding>();
  readonly #finally = new Map<string, Binding>();

  constructor(parent: Scope | undefined, { deferred, inTest }: { deferred: boolean; inTest: boolean }) {
    this.#parent = parent;
    this.#deferred = deferred;
    this.#inTest = inTest;
  }

  /** Records a statement of this block, before any is walked. Call what it returns once the statement has run. */
  declare(names: string[], at?: Statement): () => void {
    const bindings = names.map((name) => {
      const binding = { at, again: this.#finally.has(name), inTest: this.#inTest };
      this.#finally.set(name, binding);
      return [name, binding] as const;
    });
    return () => {
      for (const [name, binding] of bindings) this.#sofar.set(name, binding);
    };
  }

  find(name: string, late = false): Binding | undefined {
    const here = (late ? this.#finally : this.#sofar).get(name);
    const isHoisted = !this.#inTest && !here;
    return (
      here ?? (isHoisted ? this.#finally.get(name) : undefined) ?? this.#parent?.find(name, late || this.#deferred)
    );
  }
}
