export const IMAGE_LIMIT_BYTES = 50_000_000;
export const IMAGE_KINDS = 'a whole PNG, JPEG, GIF or WebP image';

/** A signature alone is no image, so each format must also reach its own end. */
const IS_WHOLE: Record<string, (bytes: Buffer) => boolean> = {
  png: (bytes) => bytes.includes('IDAT') && bytes.includes('IEND'),
  jpg: (bytes) => bytes.includes('ffda', 0, 'hex') && bytes.includes('ffd9', bytes.indexOf('ffda', 0, 'hex'), 'hex'),
  gif: (bytes) => bytes.includes('003b', 13, 'hex'),
  webp: (bytes) => bytes.length > 20 && bytes.readUInt32LE(4) + 8 <= bytes.length,
};

/** The usual extension for the image that the bytes are, if they are one. */
export async function imageFormat(bytes: Buffer): Promise<string | undefined> {
  const { fileTypeFromBuffer } = await import('file-type');
  const type = await fileTypeFromBuffer(bytes).catch(() => undefined);
  const format = type?.ext === 'apng' ? 'png' : type?.ext;
  return format && IS_WHOLE[format]?.(bytes) ? format : undefined;
}
