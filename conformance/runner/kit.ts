import { parse } from 'yaml';
import { type Fixture, FixtureFile, LEVELS, Project } from './fixture.ts';
import { LATEST, readPinned, VERSIONS, type Version } from './manifest.ts';

export interface Kit {
  version: Version;
  /** Of the manifest, and so of every fixture. */
  sha256: string;
  fixtures: Fixture[];
}

/** Reads a version of the kit from `kits`, the folder that holds them all. Throws a `KitError` unless it is intact. */
export function loadKit(kits: string, version: Version = LATEST): Kit {
  const files = readPinned(kits, version);
  const read = (path: string): unknown => parse(files.get(path) ?? '');
  const matching = (pattern: RegExp): string[] => [...files.keys()].flatMap((path) => pattern.exec(path)?.[1] ?? []);

  const projects = new Map(matching(/^projects\/(.+)\.yaml$/).map((name) => [name, read(`projects/${name}.yaml`)]));
  const fixtures = LEVELS.flatMap((level) =>
    matching(new RegExp(`^(${level}/.+)/fixture\\.yaml$`))
      .sort()
      .map((id): Fixture => {
        const file = FixtureFile.parse(read(`${id}/fixture.yaml`));
        return { ...file, id, level, project: Project.parse(projects.get(file.project)) };
      }),
  );
  return { version, sha256: VERSIONS[version], fixtures };
}
