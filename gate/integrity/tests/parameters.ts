import { isFunction, nameOf } from '../syntax/outline.ts';
import { boundIn, headOf, is, namesIn, nodesOf, rewrite, type Syntax, tagged } from '../syntax/tree.ts';

const LITERAL = /^(?:string|number|true|false|none|null)$/;

/** A Go parameter that nothing reads may have any name, `_` or none. */
export function withoutIdleNames(node: Syntax): Syntax {
  const inner = rewrite(node, withoutIdleNames);
  if (inner.type !== 'lambda' && !is(inner, 'function')) return inner;
  const lists = inner.kids.filter(({ type }) => type === 'parameters');
  const namesOf = (list: Syntax): Syntax[] =>
    list.kids.flatMap(({ type, kids }) =>
      type === 'parameter_declaration' ? kids.filter((kid) => is(kid, 'binds')) : [],
    );
  const names = namesIn(inner);
  const isIdle = (kid: Syntax): boolean =>
    kid.token === '_' || names.indexOf(kid.token) === names.lastIndexOf(kid.token);
  const unnamed = (list: Syntax): Syntax => {
    const idle = namesOf(list).filter(isIdle);
    // While any parameter is read, the unread ones must stay as `_` to keep its position.
    const isAll = idle.length === namesOf(list).length;
    return rewrite(list, (each) => (idle.includes(each) ? (isAll ? [] : { ...each, token: '_' }) : undefined));
  };
  return { ...inner, kids: inner.kids.map((kid) => (lists.includes(kid) ? unnamed(kid) : kid)) };
}

/** A helper as the old calls in `file` see it: with each new optional parameter replaced by its default. */
export function withDefaults(old: Syntax, now: Syntax, file: Syntax): Syntax {
  const [had, has] = [old, now].map((helper) => headOf(helper).find(({ type }) => type === 'parameters'));
  if (!isFunction(old) || !had || !has || has.kids.length <= had.kids.length) return now;
  const name = nameOf(old);
  const calls = nodesOf(file).filter(({ type, kids }) => type === 'call' && kids[0]?.token === name);
  const passesNoMore = ({ kids: [, given] }: Syntax): boolean =>
    given !== undefined && given.kids.length <= had.kids.length && !/\.\.\.|\*/.test(given.source);
  // Handed to `map` or the like, it would be given further arguments.
  const isOnlyCalled = namesIn(file).filter((each) => each === name).length === calls.length + 1;
  if (!isOnlyCalled || !calls.every(passesNoMore)) return now;
  const added = has.kids.slice(had.kids.length);
  const rest = rewrite(now, (node) => (added.includes(node) ? [] : undefined));
  const unusable = [...namesIn(old), ...boundIn(rest), ...tagged(rest, 'writes').flatMap(namesIn)];
  const defaults = new Map<string, Syntax>();
  for (const { kids } of added) {
    const [parameter, value] = [kids[0], kids.at(-1)];
    if (parameter?.type !== 'name' || !value || !LITERAL.test(value.type) || unusable.includes(parameter.token))
      return now;
    defaults.set(parameter.token, value);
  }
  return rewrite(rest, ({ type, token }) => (type === 'name' ? defaults.get(token) : undefined));
}
