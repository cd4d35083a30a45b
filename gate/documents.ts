import { roleOf } from './integrity/roles.ts';

const DOCUMENT =
  /\.(?:md|markdown|rst|adoc|asciidoc)$|(?:^|\/)(?:README|CHANGE(?:LOG|S)|HISTORY|NEWS|AUTHORS|LICEN[CS]E|NOTICE)(?:\.txt)?$/i;
const IN_DOCUMENTS = /(?:^|\/)docs?\/(?!.*requirements).*\.(?:txt|png|jpe?g|gif|svg|webp|pdf)$/i;

/** Prose for people, or a picture in it: nothing that a test could tell right from wrong. */
export function isDocument(path: string): boolean {
  return (DOCUMENT.test(path) || IN_DOCUMENTS.test(path)) && roleOf(path) === undefined;
}
