import { homedir, release, tmpdir } from 'node:os';
import { resolve } from 'node:path';
import { findRoot } from '../../base/git/repository.ts';
import { VERSION } from '../../base/package.ts';
import { redactSecrets } from '../../base/secrets/index.ts';
import type { JobStatus } from '../job/record.ts';
import { listJobs } from '../job/status.ts';
import { readResult } from '../job/store.ts';
import { fenced } from '../render/markdown.ts';
import { printable } from '../render/text.ts';
import { configFolder, stateHome } from '../state/folders.ts';
import { type Diagnosis, usableConfig } from './doctor.ts';

const RECENT_JOBS = 10;
/** Settings whose text cannot be about the user's project. Of other text, only the amount is told. */
const PLAIN_SETTINGS = new Set([
  'model',
  'fallback_model',
  'effort',
  'sandbox',
  'timeout',
  'idle_timeout',
  'verify_timeout',
]);
/** The messages of these quote the user's files. */
const QUOTES_THE_USER = new Set(['bad_config', 'bad_pattern', 'program_missing']);
const ADDRESS = /[\w.+-]{1,64}@[\w-]{1,63}(\.[\w-]{1,63})+/g;

/** The diagnosis with a Markdown bug report, both without paths, commands, tasks or secrets. Nothing is sent. */
export async function withReport(diagnosis: Diagnosis, repo = '.'): Promise<Diagnosis & { report: string }> {
  const root = findRoot(repo);
  const redact = redactor(root ?? resolve(repo));
  const redacted = <T extends { code?: string; message: string }>(items: T[]): Promise<T[]> =>
    Promise.all(
      items.map(async (item) => ({
        ...item,
        message: QUOTES_THE_USER.has(item.code ?? '') ? `${item.code} (details withheld)` : await redact(item.message),
      })),
    );
  const checks = await redacted(diagnosis.checks);
  const settings = Object.entries(await usableConfig(root)).map(([key, value]) => {
    const isPlain = PLAIN_SETTINGS.has(key) || typeof value === 'number' || typeof value === 'boolean';
    return `${key}: ${isPlain ? value : `(${[value].flat().length} withheld)`}`;
  });
  const sections = {
    Versions: [
      `agy-gate ${VERSION}`,
      `Node ${process.versions.node}`,
      `${process.platform} ${release()} ${process.arch}`,
    ],
    Checks: checks.map(({ status, name, message }) => `${status} ${name}: ${message}`),
    Settings: await Promise.all(settings.map(redact)),
    'Recent jobs': recentJobs(),
  };
  const report = Object.entries(sections)
    .map(([title, lines]) => `### ${title}\n\n${fenced(printable(lines.join('\n')) || 'none')}`)
    .join('\n\n');
  return { exit: diagnosis.exit, reasons: await redacted(diagnosis.reasons), checks, report };
}

function redactor(root: string): (text: string) => Promise<string> {
  const places = Object.entries({
    '<repository>': root,
    '<state>': stateHome(),
    '<config>': configFolder(),
    '<agy>': process.env.AGY_BIN ?? '',
    '<tmp>': tmpdir(),
    '~': homedir(),
  })
    .filter(([, path]) => path.includes('/') && path !== '/')
    .sort(([, a], [, b]) => b.length - a.length);
  return async (text) =>
    places
      .reduce((rest, [label, path]) => rest.replaceAll(path, label), await redactSecrets(text))
      .replace(ADDRESS, '<address>');
}

function recentJobs(): string[] {
  try {
    const newestFirst = listJobs().jobs.toSorted((a, b) => b.created_at.localeCompare(a.created_at));
    return newestFirst.slice(0, RECENT_JOBS).map(describeJob);
  } catch {
    return ['could not be read'];
  }
}

/** A job's id is made from its task, so it is left out too. */
function describeJob({ job, kind, state, exit, elapsed_ms }: JobStatus): string {
  const codes = exit === undefined ? [] : new Set(readResult(job).result.reasons.map(({ code }) => code));
  return [kind, state, ...(exit === undefined ? [] : [`exit ${exit}`]), `${elapsed_ms} ms`, ...codes].join(', ');
}
