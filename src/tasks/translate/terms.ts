/** A term that is kept has itself as its target. */
export interface Term {
  source: string;
  target: string;
}

/** Scripts that put no space, or none before a particle, at the end of a word. */
const UNSPACED = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\p{scx=Thai}\p{scx=Lao}\p{scx=Khmer}]/u;

const tidy = (text: string): string => text.normalize().replace(/\s+/g, ' ').replaceAll('’', "'");
const folded = (text: string): string => tidy(text).toLowerCase();

/** A name such as `Go` counts only as written. Any other term counts in any letter case. */
const isName = ({ source, target }: Term): boolean => source === target && source !== source.toLowerCase();

/** Gives `termsIn` for a glossary, whose terms are folded once however many texts there are. */
export function termFinder(terms: Term[]): (text: string) => Term[] {
  const sources = terms.map(({ source }) => folded(source));
  return (text) => {
    const lower = folded(text);
    return termsIn(
      tidy(text),
      lower,
      terms.filter((_, at) => lower.includes(sources[at] ?? '')),
    );
  };
}

/** The terms that a text uses as whole words. `pull request` takes its words away from `request`. */
function termsIn(exact: string, lower: string, terms: Term[]): Term[] {
  const taken = new Uint8Array(lower.length);
  const uses = (term: Term): boolean => {
    const [within, word] = isName(term) ? [exact, tidy(term.source)] : [lower, folded(term.source)];
    let found = false;
    for (let at = within.indexOf(word); at !== -1; at = within.indexOf(word, at + 1)) {
      const end = at + word.length;
      if (taken[at] || taken[end - 1] || splitsWord(within, at) || splitsWord(within, end)) continue;
      taken.fill(1, at, end);
      found = true;
    }
    return found;
  };
  // Of `Apple` and `apple`, the one that is spelt as in the text goes first.
  const rank = ({ source }: Term): number => source.length + (exact.includes(source) ? 0.5 : 0);
  return terms.toSorted((a, b) => rank(b) - rank(a)).filter(uses);
}

function splitsWord(text: string, at: number): boolean {
  const pair = text.slice(Math.max(at - 1, 0), at + 1);
  return /^[\p{L}\p{M}\p{N}]{2}$/u.test(pair) && !UNSPACED.test(pair);
}

/** The target may be part of a longer word, which allows for endings and compounds. */
export function honours(translation: string, term: Term): boolean {
  return isName(term)
    ? tidy(translation).includes(tidy(term.target))
    : folded(translation).includes(folded(term.target));
}

/** The terms worth telling the model about: looser than `termsIn`, so that plurals follow the glossary too. */
export function termsNear(text: string, terms: Term[]): Term[] {
  const lower = folded(text.replace(/[*`]/g, ''));
  return terms.filter(({ source }) => lower.includes(folded(source.replace(/[*`]/g, ''))));
}
