import { isUtf8 } from 'node:buffer';

// A file name is any bytes. One that is not UTF-8 is held in a string with each stray byte as a lone surrogate,
// U+DC80 to U+DCFF, which survives JSON and turns back into the same bytes.
const STRAY_BYTE = /([\udc80-\udcff])/u;

export function textOfBytes(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  let text = '';
  for (let at = 0; at < bytes.length; ) {
    const width = [1, 2, 3, 4].find((length) => isUtf8(bytes.subarray(at, at + length)));
    text += width ? bytes.toString('utf8', at, at + width) : String.fromCharCode(0xdc00 + bytes.readUInt8(at));
    at += width ?? 1;
  }
  return text;
}

export function bytesOfText(text: string): Buffer {
  const parts = text.split(STRAY_BYTE);
  return Buffer.concat(parts.map((part, at) => (at % 2 ? Buffer.of(part.charCodeAt(0) - 0xdc00) : Buffer.from(part))));
}

/** A path within `root` in the form that `node:fs` needs. */
export function onDisk(root: string, path: string): string | Buffer {
  const absolute = `${root}/${path}`;
  return STRAY_BYTE.test(absolute) ? bytesOfText(absolute) : absolute;
}
