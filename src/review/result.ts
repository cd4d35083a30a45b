import type { Reason } from '../../base/outcome.ts';
import type { Finding, ReviewVerdict } from '../../gate/grounding/index.ts';
import type { TriedTest } from '../../gate/tests/on-base.ts';

export interface ExcerptLine {
  line: number;
  text: string;
}

export interface ReviewFinding extends Finding {
  excerpt: ExcerptLine[];
  /** For deleted code, the line of the new file where it used to be. */
  new_line?: number;
  /** With `--previous`. */
  status?: 'new' | 'persisting';
  /** With `--models`: whether more than one model reported it. */
  agreed?: boolean;
  /** With `--reproduce`: whether a test reaches the cited code and fails because of it. */
  reproduced?: boolean;
  reproduction?: Reproduction;
  /** Why not, if it was tried. */
  not_reproduced?: Reason;
}

/** A failing test. It shows a behaviour, not that the behaviour is a bug. */
export interface Reproduction {
  name: string;
  file?: string;
  /** Its own words on why it fails. */
  message: string;
  /** Adds the test to the code under review. */
  patch: string;
  /** How it fares before the change. */
  on_base: TriedTest['on_base'];
  /** Starts a job that has to make it pass. */
  fix_command: string;
}

export interface EarlierFinding {
  id: string;
  file: string;
  line: number;
  title: string;
  severity: string;
}

export interface Comparison {
  /** Its code is gone. */
  resolved: EarlierFinding[];
  /** Its code may still be there, so silence is not taken for a fix. */
  not_reported_again: EarlierFinding[];
}

export interface Unreviewed {
  path: string;
  reason: string;
}

export interface Coverage {
  reviewed: string[];
  /** Should have been reviewed and was not. It makes the review inconclusive. */
  uncovered: Unreviewed[];
  /** Not code to review, such as an image or a lock file. */
  skipped: Unreviewed[];
}

/** What `review` and `ground` answer with. */
export interface ReviewResult extends ReviewVerdict {
  findings: ReviewFinding[];
  summary: string;
  notes: string[];
  job?: string;
  target?: string;
  coverage?: Coverage;
  previous?: Comparison;
}
