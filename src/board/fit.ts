import stringWidth from 'string-width';

const ELLIPSIS = '…';

/** Cuts plain text to `width` columns, between characters as a reader sees them. `keep` says which end matters. */
export function cut(text: string, width: number, keep: 'start' | 'end' = 'start'): string {
  if (stringWidth(text) <= width) return text;
  if (width < 1) return '';
  const characters = Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);
  const kept: string[] = [];
  let room = width - 1;
  for (const character of keep === 'start' ? characters : characters.reverse()) {
    room -= stringWidth(character);
    if (room < 0) break;
    kept.push(character);
  }
  return keep === 'start' ? kept.join('') + ELLIPSIS : ELLIPSIS + kept.reverse().join('');
}

/** Plain text in exactly `width` columns. */
export function cell(
  text: string,
  width: number,
  { right = false, keep = 'start' }: { right?: boolean; keep?: 'start' | 'end' } = {},
): string {
  const shown = cut(text, width, keep);
  const padding = ' '.repeat(Math.max(0, width - stringWidth(shown)));
  return right ? padding + shown : shown + padding;
}
