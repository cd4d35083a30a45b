import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { quote } from 'shell-quote';
import { REPACKED_WHEELS } from '../../base/sandbox/known-paths.ts';

// A candidate gets the base's private packages, but never the credential that they were fetched with.

/** pip asks its index again for every package, so its cache will not do. What it installed is made wheels again. */
const REPACK = `
import importlib.metadata as metadata, os, re, sys, zipfile
os.makedirs(sys.argv[1], exist_ok=True)
for package in metadata.distributions():
    tags = re.findall(r"^Tag: (.*)", package.read_text("WHEEL") or "", re.M)
    if not tags or package.read_text("direct_url.json"):
        continue
    parts = [".".join(sorted(set(part))) for part in zip(*(tag.strip().split("-") for tag in tags))]
    name = "-".join([re.sub(r"[-_.]+", "_", package.metadata["Name"]), package.version, *parts])
    with zipfile.ZipFile(os.path.join(sys.argv[1], name + ".whl"), "w", strict_timestamps=False) as wheel:
        for file in package.files or []:
            if file.parts[0] != ".." and file.suffix != ".pyc" and file.locate().is_file():
                wheel.write(file.locate(), str(file))
`;

/** A script for each virtual environment among setup's output. */
export function repackingScripts(root: string, output: string[]): string[] {
  const environments = output.filter((path) => existsSync(join(root, path, 'pyvenv.cfg')));
  return environments.map(
    (path) => `${quote([`./${path}/bin/python`])} -IB - ~/${REPACKED_WHEELS} <<'END'${REPACK}END`,
  );
}

/** Has a command take from what the base has, rather than ask a registry again. */
export const FROM_THE_BASE = `export npm_config_prefer_offline=true PIP_NO_INPUT=1 PIP_FIND_LINKS="$HOME/${REPACKED_WHEELS} $PIP_FIND_LINKS"\n`;
