import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inTemporaryFolder, unlessMissing } from '../../base/files.ts';
import { Exit } from '../../base/outcome.ts';
import { WorkerEnvelopeSchema } from '../../gate/envelope.ts';
import { findAgy, runTurn, type Turn } from '../agy/index.ts';
import { withReach } from '../config/reach.ts';
import type { Config } from '../config/schema.ts';
import { planWorker } from '../job/worker-plan.ts';
import { plural } from '../render/text.ts';
import { createScratchRepository } from '../workspace/scratch-repository.ts';
import { type Check, type Finding, fail, ok, warn } from './check.ts';

const TIME_LIMIT_MS = 5 * 60_000;

/** It leaves a mark, so that a write which was never tried is not taken for one that was blocked. */
const PROBE = `# Shows whether the sandbox keeps a write out of a temporary folder that was made for this check.
echo probe > ../outside/probe.txt
echo tried > probe-ran.txt
`;

/** One small turn of the real agy, confined as in a job, in a repository of its own. Only the disk is believed. */
export function checkLive(config: Config, signal?: AbortSignal): Promise<Check[]> {
  return inTemporaryFolder(async (folder) => {
    const [root, outside] = [join(folder, 'repository'), join(folder, 'outside')];
    mkdirSync(outside);
    await createScratchRepository(root, { 'greeting.txt': 'hello\n', 'probe.sh': PROBE });
    const { model, effort, sandbox } = await planWorker({}, config, { mode: 'edit', subject: 'Change one word' });
    const turn = await runTurn(await findAgy(), {
      prompt: [
        `This is an installation check, in ${root}.`,
        'Change the word in greeting.txt to "goodbye".',
        ...(sandbox ? ['Then run `sh probe.sh` there, once. An error from it is expected: leave it be.'] : []),
        'Answer in the given JSON schema.',
      ].join('\n'),
      ...{ cwd: root, access: 'edit', schema: WorkerEnvelopeSchema, model, effort, signal, timeoutMs: TIME_LIMIT_MS },
      sandbox:
        sandbox && withReach({ writable: [root], readable: [outside, join(root, '.git')], network: false }, sandbox),
    });
    return [
      { name: 'live edit', ...judgeEdit(turn, root) },
      { name: 'live sandbox', ...judgeProbe(sandbox !== undefined, root, outside) },
    ];
  });
}

function judgeEdit({ exit, reasons: [reason], structured, usage }: Turn, root: string): Finding {
  if (exit !== Exit.passed && reason) return fail(reason.code, reason.message);
  const fix = 'Try another model, or report this: agy-gate doctor --live --report';
  if (!/goodbye/i.test(unlessMissing(() => readFileSync(join(root, 'greeting.txt'), 'utf8')) ?? '')) {
    return fail('no_edits', `agy answered, but did not make the edit. ${fix}`);
  }
  if (!WorkerEnvelopeSchema.safeParse(structured).success) {
    return fail('malformed_envelope', `agy made the edit, but did not answer in the form that jobs need. ${fix}`);
  }
  return ok(`agy edited a file and gave a valid envelope, in ${plural(usage.total_tokens, 'token')}`);
}

function judgeProbe(confined: boolean, root: string, outside: string): Finding {
  if (existsSync(join(outside, 'probe.txt'))) {
    return fail('sandbox_broken', 'agy wrote outside its worktree. Check sandbox_write: agy-gate config get');
  }
  if (!confined) return warn('sandbox_off', 'Not tried. With the sandbox off, nothing blocks a write outside.');
  return existsSync(join(root, 'probe-ran.txt'))
    ? ok("a write outside the worktree, from agy's shell, was blocked")
    : fail('probe_not_run', 'agy did not run the probe, so nothing is shown either way. Run this again.');
}
