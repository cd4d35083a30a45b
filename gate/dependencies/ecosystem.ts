import * as z from 'zod';

/** A package that a manifest asks for. */
export interface Requirement {
  name: string;
  /** As written: a version or a range. */
  version: string;
  /** Where it comes from, unless that is the usual registry: an address, or another package's name. */
  source?: string;
  /** In place of a source: a file or folder, from the manifest's own. */
  path?: string;
  /** An `override` steers a package that something else asks for. An `indirect` one only records it. */
  role?: 'override' | 'indirect';
  /** A lock file may leave it out. */
  optional?: boolean;
}

export interface Manifest {
  /** The package that it describes. */
  self?: { name: string; version: string };
  requires: Requirement[];
  registries?: string[];
  /** Globs of the folders in its workspace. */
  members?: string[];
  /** Values for the `${name}` in any manifest's versions. */
  variables?: Record<string, string>;
}

export interface Locked {
  name: string;
  version: string;
  registry?: string;
  /** In place of a registry. */
  source?: string;
}

export interface Lock {
  packages: Locked[];
  /** The names that each manifest asked for when it was written, by folder or else by the manifest's own name. */
  direct?: Record<string, string[]>;
}

/** A kind of file, by the end of its path. Its reader throws on one that is malformed. */
export type Format<T> = [path: RegExp, read: (text: string) => T];

export interface Readers {
  manifests: Format<Manifest>[];
  locks: Format<Lock>[];
  /** True also where it cannot tell. */
  satisfies(version: string, wanted: string): boolean;
}

export const text = z.string().catch('');
export const texts = z.array(text).catch([]);
export const tableOf = <T extends z.ZodType>(value: T) => z.record(z.string(), value).catch({});
export const listOf = <T extends z.ZodType>(item: T) => z.array(item).catch([]);
/** Any of its fields may be absent, and so may the whole. */
export const section = <T extends z.ZodRawShape>(shape: T) =>
  z.preprocess((value) => (typeof value === 'object' && !Array.isArray(value) && value) || {}, z.object(shape));

/** An address without its credentials, or the revision that it is pinned to. */
export function addressOf(url: string): string {
  return url
    .replace(/^(git|registry|sparse)\+/, '')
    .replace(/(?<=:\/\/)[^/]*@/, '')
    .replace(/[?#].*/s, '')
    .replace(/(?<=\.git)@.*/s, '')
    .replace(/(\.git)?\/*$/, '');
}
