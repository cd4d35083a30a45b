const MEND_THE_CODE = 'Make the failing tests pass by mending the code. Do not weaken, skip or special-case them.';
const RUN_TO_THE_END =
  'Let the tests run to their end: the code under test must not exit the process or switch the runner off.';
const DECLARE =
  'Make files_changed list exactly the files that differ from the original commit, or undo the edits that you did not mean.';

/** What a worker is told to do about each reason. These are our own words, so they stand outside any quoted output. */
export const ORDERS: Record<string, string> = {
  malformed_envelope: 'Answer again, in the given JSON schema.',
  outside_scope: 'Undo your changes to paths that the rules do not allow.',
  undeclared_change: DECLARE,
  wrong_change_kind: DECLARE,
  declared_but_unchanged: DECLARE,
  sign_in_written: 'Take your key and tokens out of those files. Use a made-up value, or read it from the environment.',
  no_edits: 'Make the change that the task asks for, or say in status why you cannot.',
  verifier_failed: 'Find out why the command fails, mend the cause, and run it again before you answer.',
  verifier_timed_out: 'Find what hangs or has become slow, and mend it.',
  verifier_changed_files:
    'Leave the files as the commands would leave them, and have tests write only to a temporary folder.',
  test_failed: MEND_THE_CODE,
  test_already_failing:
    'Mend the tests that already failed if the task covers them. Otherwise leave them, and say so in risks.',
  run_cut_short: RUN_TO_THE_END,
  no_results: RUN_TO_THE_END,
  no_tests: 'Put tests where the commands look for them, under names that the runner collects.',
  not_seen: 'Make each new test run under the commands: put it where the runner looks, and do not skip it.',
  fix_unproven:
    'Add a test that fails without your fix. It must load on the old code, so reach the bug through what was there before, and keep tests of new names in another file.',
  tests_notice_nothing:
    'Make each new test assert the exact values or effects that the code should give, so that it fails when they are wrong.',
  line_unreached: 'Add tests that run each line named and assert on the outcome, or remove code that nothing needs.',
  probe_survived:
    'For each wrong version named, add a test that passes now and would fail an assertion with it. If one could never change what the code does, leave it and say why in harmless_probes; a person will decide.',
  scratch_file: 'Delete the scratch files, and take them out of files_changed.',
  review_finding: 'Mend what the review found. If a finding is mistaken, leave the code and say why in risks.',
  holdout_failed: 'Solve the task in general, not only for the cases that you can see.',
};
