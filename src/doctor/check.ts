import { outcomeOf } from '../../base/outcome.ts';

export interface Finding {
  /** `fail` means that no job can run until it is put right. */
  status: 'ok' | 'warn' | 'fail';
  /** What was seen and, unless all is well, the fix. */
  message: string;
  code?: string;
}

export interface Check extends Finding {
  name: string;
}

export const ok = (message: string): Finding => ({ status: 'ok', message });
export const warn = (code: string, message: string): Finding => ({ status: 'warn', code, message });
export const fail = (code: string, message: string): Finding => ({ status: 'fail', code, message });

/** The error that a job would have met, which names its own fix. */
export function failureOf(error: unknown): Finding {
  const { reasons } = outcomeOf(error);
  const lines = reasons.map(({ path, message }) => (path === undefined ? message : `${path}: ${message}`));
  return fail(reasons[0]?.code ?? 'internal_error', lines.join('\n'));
}
