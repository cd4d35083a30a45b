import { addressOf, type Locked, type Requirement } from '../ecosystem.ts';

/** Splits `name@rest`, where the name may have a scope. */
export function splitName(descriptor: string): [name: string, rest: string] {
  const at = descriptor.indexOf('@', 1);
  return at < 0 ? [descriptor, ''] : [descriptor.slice(0, at), descriptor.slice(at + 1)];
}

/** Where a version in package.json leads, if not to that name in the registry. */
export function originOf(name: string, spec: string): Pick<Requirement, 'source' | 'path'> {
  if (spec.startsWith('workspace:')) return { path: '.' };
  const path = /^(?:(?:file|link|portal):|(?=\.|~?\/|[^:]*\.(?:tgz|tar|tar\.gz)$))(.*)/s.exec(spec)?.[1];
  if (path !== undefined) return { path };
  if (spec.startsWith('patch:')) return originOf(name, `npm:${decodeURIComponent(spec.slice(6).replace(/#.*/s, ''))}`);
  if (spec.startsWith('npm:')) {
    const [alias, rest] = splitName(spec.slice(4));
    if (alias === name) return originOf(name, rest);
    return rest === '' && /^[\d^~<>=*]/.test(alias) ? {} : { source: `npm:${alias}` };
  }
  return /[:/]/.test(spec) && !/^(catalog:|\$)/.test(spec) ? { source: addressOf(spec) } : {};
}

/** Where a lock file fetches a package from. Only an address that names this very package counts as a registry's. */
export function downloadOf(name: string, url: string): Pick<Locked, 'registry' | 'source'> {
  if (!/^(?!file:|link:)[\w+]+:/.test(url)) return {};
  const address = addressOf(url).replace(/%2f/gi, '/');
  const at = address.search(/\/\.\.?\//) < 0 ? address.indexOf(`/${name}/-/`) : -1;
  if (at > 0 && !/\/@[^/]*$/.test(address.slice(0, at))) return { registry: address.slice(0, at) };
  const download = address.indexOf(`/download/${name}/`);
  return download > 0 ? { registry: address.slice(0, download) } : { source: address };
}
