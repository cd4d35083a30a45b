let codes: Map<string, string> | undefined;

/** Each two-letter code, by itself and by the language's English and own names. */
function knownLanguages(): Map<string, string> {
  const letters = [...'abcdefghijklmnopqrstuvwxyz'];
  const english = new Intl.DisplayNames('en', { type: 'language' });
  const pairs = Intl.DisplayNames.supportedLocalesOf(letters.flatMap((a) => letters.map((b) => a + b)));
  return new Map(
    pairs.flatMap((code) =>
      [code, english.of(code), new Intl.DisplayNames(code, { type: 'language' }).of(code)].map(
        (name = code): [string, string] => [name.toLowerCase(), code],
      ),
    ),
  );
}

/** `de` for "German", "Deutsch", "de-AT" and "German (Austria)". */
function codeOf(name: string): string | undefined {
  codes ??= knownLanguages();
  return codes.get(name.toLowerCase().replace(/(?<=^..)[-_]([a-z]{2}|hans|hant|\d{3})$| \(.*\)$/, ''));
}

export function isLanguage(name: string): boolean {
  return codeOf(name) !== undefined;
}

export function sameLanguage(a: string, b: string): boolean {
  return (codeOf(a) ?? a.toLowerCase()) === (codeOf(b) ?? b.toLowerCase());
}
