import { posix } from 'node:path';
import * as z from 'zod';

const strings = z.record(z.string(), z.string()).optional();

const PackageSchema = z.object({
  scripts: strings,
  dependencies: strings,
  devDependencies: strings,
  optionalDependencies: strings,
  peerDependencies: strings,
  bin: z.union([z.string(), strings]),
  directories: strings,
});

const INSTALL_SCRIPT = /^((pre|post)?(install|prepare|dependencies)|prepublish|pnpm:devPreinstall)$/;
/** Common install scripts that read no source. husky is switched off in jobs. */
const INERT_SCRIPT = /^(husky( install)?|(npx (-y |--yes )?)?only-allow \w+)( \|\| (true|exit 0))?$/;
const LOCAL_PACKAGE = /^(\.|~?\/)|^[^:]*\.(tgz|tar|tar\.gz)$/;
/** Looked for anywhere, since overrides, resolutions and catalogs can hold these too. */
const COPIES_SOURCE = /["' ](file|portal|exec):|"injected"|injectWorkspacePackages/;
/** An editable install, a further file of requirements, or a path. */
const LOCAL_REQUIREMENT = /^\s*(-[ercf]|--(editable|requirement|constraint|find-links)|\.)|file:|\/|\.(gz|zip)\b/m;

export function isManifest(path: string): boolean {
  return /(^|\/)(package\.json|pnpm-workspace\.yaml|binding\.gyp)$|requirements.*\.(txt|in|pip|lock)$|requirements[^.]*$/.test(
    path,
  );
}

/** The other files of the repository that installing from a manifest reads, or `undefined` if it may read any. */
export function filesReadBy(path: string, text: string): string[] | undefined {
  if (path.endsWith('binding.gyp')) return undefined;
  if (!/\.(json|yaml)$/.test(path))
    return LOCAL_REQUIREMENT.test(text.replace(/https?:\S+|(^|\s)#.*/gm, '')) ? undefined : [];
  if (COPIES_SOURCE.test(text)) return undefined;
  return path.endsWith('.json') ? filesReadByPackage(posix.dirname(path), text) : [];
}

/** The scripts of a package.json that an install runs and that may build something. */
export function installScriptsOf(text: string): string[] {
  return Object.entries(parsePackage(text)?.scripts ?? {})
    .filter(([name, code]) => INSTALL_SCRIPT.test(name) && !INERT_SCRIPT.test(code))
    .map(([name]) => name);
}

function parsePackage(text: string): z.infer<typeof PackageSchema> | undefined {
  try {
    return PackageSchema.parse(JSON.parse(text), { jitless: true });
  } catch {
    return undefined;
  }
}

function filesReadByPackage(folder: string, text: string): string[] | undefined {
  const manifest = parsePackage(text);
  if (!manifest) return undefined;
  const { scripts: _scripts, bin = {}, directories, ...dependencies } = manifest;
  const isLocal = Object.values(dependencies).some((list) =>
    Object.values(list ?? {}).some((spec) => LOCAL_PACKAGE.test(spec)),
  );
  if (isLocal || installScriptsOf(text).length > 0) return undefined;
  // A workspace's commands are linked only if their files exist.
  if (folder === '.') return [];
  if (directories?.bin !== undefined) return undefined;
  return (typeof bin === 'string' ? [bin] : Object.values(bin)).map((file) => posix.join(folder, file));
}
