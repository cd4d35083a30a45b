import { addressOf, type Manifest, type Requirement } from '../ecosystem.ts';

/** Python takes `A_b` and `a-b` for one name. */
export function normalName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '-');
}

export function originOf(location: string): Pick<Requirement, 'source' | 'path'> {
  if (!/^(?!file:)[\w+]+:/.test(location)) return { path: location.replace(/^file:(\/\/)?|\[.*/g, '') };
  return { source: addressOf(location).replace(/@[^/]*$/, '') };
}

/** One line as PEP 508 has it, or a bare path or address. */
export function requirementOf(line: string): Requirement[] {
  const spec = line.replace(/\s*;.*|\s+--.*/s, '').trim();
  const [, name, rest = ''] = /^(\w[\w.-]*)\s*(?:\[[^\]]*\])?\s*((?:[@(<>=!~].*)?)$/s.exec(spec) ?? [];
  if (name === undefined || /\.(whl|zip|tar\.gz)$/.test(name)) {
    if (spec === '') return [];
    const egg = /[#&]egg=([\w.-]+)/.exec(spec)?.[1];
    return [{ name: egg ? normalName(egg) : addressOf(spec), version: spec, ...originOf(spec) }];
  }
  const location = /^@\s*(.*)/s.exec(rest)?.[1];
  const version = location ?? (rest.replace(/[()\s]/g, '').replace(/^==(?=[^=,]+$)/, '') || '*');
  return [{ name: normalName(name), version, ...(location && originOf(location)) }];
}

export function readRequirements(file: string): Manifest {
  const lines = file
    .replace(/\\\r?\n/g, ' ')
    .split('\n')
    .map((line) => line.replace(/(^|\s)#.*/s, '').trim());
  const indexes = /(?:^|\s)(?:-[if]|--(?:extra-)?index-url|--find-links)[\s=]*["']?(\w+:\/\/[^\s"']+)/g;
  return {
    requires: lines.flatMap((line) => {
      const wanted = line.replace(/^(-e|--editable|(-[rc]|--requirement|--constraint)(?=[\s=]*\w+:\/\/))[\s=]*/, '');
      return wanted.startsWith('-') ? [] : requirementOf(wanted);
    }),
    registries: lines.flatMap((line) => [...line.matchAll(indexes)].map(([, url = '']) => addressOf(url))),
  };
}

const RELEASE = /^\d+(\.\d+)*$/;

/** Compares plain releases only. */
export function satisfies(version: string, wanted: string): boolean {
  return wanted.split(',').every((clause) => {
    const [, operator = '==', bound = ''] = /^\s*([<>=!~]=|[<>])?\s*(.*?)\s*$/s.exec(clause) ?? [];
    if (!RELEASE.test(version) || !RELEASE.test(bound)) return true;
    const [ours, theirs] = [version.split('.').map(Number), bound.split('.').map(Number)];
    const order = [...ours, ...theirs].map((_, at) => (ours[at] ?? 0) - (theirs[at] ?? 0)).find(Boolean) ?? 0;
    if (operator === '~=') return order >= 0 && theirs.slice(0, -1).every((part, at) => part === (ours[at] ?? 0));
    if (operator === '!=') return order !== 0;
    return operator.includes(order === 0 ? '=' : order > 0 ? '>' : '<');
  });
}
