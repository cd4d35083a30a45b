/** No language parses this. Verifiers that pass with it in place never read the file. */
export const UNUSABLE = ')]}> agy-gate made this file unusable, to see whether the verifiers notice \\ " \' `\n';
