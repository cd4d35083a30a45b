import { sha256 } from '../../../base/files.ts';
import { deepKeyOf, equalsIn, type Statement } from './tree.ts';

/** Where a name got its value. */
export interface Binding {
  /** Absent for a parameter. */
  at?: Statement | undefined;
  /** An earlier statement in the same block set it too. */
  again: boolean;
  /** A block around it has the name too. */
  hides: boolean;
}

const keys = new WeakMap<Statement, string>();

/** Equal for bindings that got their value from the same code. */
export function bindingKey(binding?: Binding): string {
  const at = binding?.at;
  if (at && !keys.has(at)) keys.set(at, sha256(deepKeyOf([{ ...at, nodes: at.nodes.slice(equalsIn(at.nodes) + 1) }])));
  return (at && keys.get(at)) ?? '';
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
      const binding = { at, again: this.#finally.has(name), hides: this.#parent?.find(name, true) !== undefined };
      this.#finally.set(name, binding);
      return [name, binding] as const;
    });
    return () => {
      for (const [name, binding] of bindings) this.#sofar.set(name, binding);
    };
  }

  find(name: string, late = false): Binding | undefined {
    const here = (late ? this.#finally : this.#sofar).get(name);
    const isHoisted = !this.#inTest && !here && !name.endsWith('*');
    return (
      here ?? (isHoisted ? this.#finally.get(name) : undefined) ?? this.#parent?.find(name, late || this.#deferred)
    );
  }
}
