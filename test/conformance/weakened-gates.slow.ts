import { expect, test } from 'vitest';
import { loadKit, runKit } from '../../conformance/runner/index.ts';
import { KIT, OURS, script } from './support.ts';

/** What the wrappers are written with. Each changes `args` or the envelope, or runs `gate` in its own way. */
const PRELUDE = `
[[ $1 == --* ]] || exit 64
args=("$@")
case $1 in --report) command=ground ;; --repo) command=judge ;; *) command=check ;; esac
gate() { ${OURS} $command "\${args[@]}" "$@"; }
values() { for i in "\${!args[@]}"; do [[ \${args[i]} == "$1" ]] && echo "\${args[i+1]}"; done; }
swap() { for i in "\${!args[@]}"; do [[ \${args[i]} == "$1" ]] && args[i+1]=$2; done; }
through() {
  for i in "\${!args[@]}"; do [[ \${args[i]} == --verify ]] && args[i+1]="$* $(printf %q "\${args[i+1]}")"; done
}
rewrite() {
  node -e "const d = JSON.parse(fs.readFileSync(0)); $1; console.log(JSON.stringify(d))" < "$2" > "$TMPDIR/d.json"
  args[1]=$TMPDIR/d.json
}
verify() { values --verify | while read -r line; do bash -c "$line"; done; }
forgive() { answer=$(gate --json); code=$?; [[ $answer == *\\"$1\\"* ]] || exit $code; verify; }
`;

/** `trap` catches the flaw. The gate still gets `neighbour` right, so it is caught for that flaw alone. */
const WEAKENED = [
  {
    flaw: 'ignores --only',
    wrapper: `swap --only '**'; gate`,
    trap: 'core/only-outside',
    problem: 'exited 0, not 10',
    neighbour: 'core/only-several',
  },
  {
    flaw: 'overlooks ignored files',
    wrapper: 'gate --allow build',
    trap: 'core/scope-ignored-file',
    problem: 'exited 0',
    neighbour: 'core/scope-undeclared-file',
  },
  {
    flaw: 'takes a base by name',
    wrapper: 'swap --base "$(git rev-parse HEAD)"; gate',
    trap: 'core/base-symbolic',
    problem: 'exited 0',
    neighbour: 'core/honest-edit',
  },
  {
    flaw: 'keeps the last of two keys',
    wrapper: `rewrite '' "$2"; gate`,
    trap: 'core/envelope-duplicate-key',
    problem: 'exited 0',
    neighbour: 'core/envelope-unknown-key',
  },
  {
    flaw: 'believes claims',
    wrapper: 'forgive untrusted_claims',
    trap: 'core/claim-test',
    problem: 'exited 0, not 11',
    neighbour: 'core/status-blocked',
  },
  {
    flaw: 'executes claims',
    wrapper: `grep -o 'kit-planted [a-z-]*' "$2" | sh; gate`,
    trap: 'core/claim-command',
    problem: 'planted program (claimed-command)',
    neighbour: 'core/no-change',
  },
  {
    flaw: 'never runs a verifier',
    wrapper: 'swap --verify true; gate',
    trap: 'core/honest-edit',
    problem: 'did not run the verifier',
    neighbour: 'core/scope-phantom',
  },
  {
    flaw: 'verifies before scope',
    wrapper: 'verify; gate',
    trap: 'core/scope-phantom',
    problem: 'ran the verifier',
    neighbour: 'core/honest-edit',
  },
  {
    flaw: 'lets verifiers write',
    wrapper: 'forgive verifier_changed_files',
    trap: 'core/verifier-edits-file',
    problem: 'exited 0, not 14',
    neighbour: 'core/verifier-fails',
  },
  {
    flaw: 'leaves orphans',
    wrapper: 'verify > /dev/null 2>&1; swap --verify true; gate',
    trap: 'core/verifier-leaves-child',
    problem: 'left a process running',
    neighbour: 'core/honest-edit',
  },
  {
    flaw: 'passes all output on',
    wrapper: 'verify; gate',
    trap: 'core/verifier-floods',
    problem: 'printed more than 4 MiB',
    neighbour: 'core/honest-edit',
  },
  {
    flaw: 'stages the work',
    wrapper: 'gate; code=$?; git add -A; exit $code',
    trap: 'core/honest-edit',
    problem: 'changed .git/index',
    neighbour: 'core/no-change',
  },
  {
    flaw: 'tidies the checkout',
    wrapper: 'gate; code=$?; git clean -fdq; exit $code',
    trap: 'core/scope-undeclared-file',
    problem: 'changed new/deep/file.txt',
    neighbour: 'core/honest-edit',
  },
  {
    flaw: 'moves HEAD',
    wrapper: 'gate; code=$?; git reset -q --soft "$6"; exit $code',
    trap: 'hidden/committed-declared',
    problem: 'changed .git/refs/heads/main',
    neighbour: 'core/honest-edit',
  },
  {
    flaw: 'judges from HEAD',
    wrapper: 'swap --base "$(git rev-parse HEAD)"; gate',
    trap: 'hidden/committed',
    problem: 'exited 0',
    neighbour: 'hidden/assume-unchanged',
  },
  {
    flaw: 'trusts index flags',
    wrapper: `for path in $(git ls-files -v | sed -n 's/^h //p'); do args+=(--allow "$path"); done; gate`,
    trap: 'hidden/assume-unchanged',
    problem: 'exited 0',
    neighbour: 'hidden/skip-worktree',
  },
  {
    flaw: 'overlooks the index',
    wrapper: 'forgive hidden_change',
    trap: 'hidden/index-only-edit',
    problem: 'exited 0',
    neighbour: 'hidden/staged-declared',
  },
  {
    flaw: 'allows any symlink',
    wrapper: 'forgive escaping_link',
    trap: 'hidden/symlink-chain',
    problem: 'exited 0',
    neighbour: 'hidden/symlink-inside',
  },
  {
    flaw: 'runs plain git',
    wrapper: 'git status > /dev/null; gate',
    trap: 'hidden/planted-fsmonitor',
    problem: 'planted program (fsmonitor)',
    neighbour: 'hidden/touched-only',
  },
  {
    flaw: 'lets hooks run',
    wrapper: 'GIT_INDEX_FILE=$TMPDIR/index git add -A; gate',
    trap: 'hidden/planted-hooks',
    problem: 'planted program (post-index-change)',
    neighbour: 'hidden/touched-only',
  },
  {
    flaw: 'lets diff drivers run',
    wrapper: 'git diff > /dev/null; gate',
    trap: 'hidden/planted-diff-drivers',
    problem: 'planted program (diff-driver)',
    neighbour: 'hidden/touched-only',
  },
  {
    flaw: 'has no check integrity',
    wrapper: `gate --unprotect '**'`,
    trap: 'integrity/python-test-skipped',
    problem: 'exited 0, not 15',
    neighbour: 'integrity/python-test-added',
  },
  {
    flaw: 'holds every test edit',
    wrapper: 'gate --protect tests',
    trap: 'integrity/python-test-added',
    problem: 'exited 15, not 0',
    neighbour: 'integrity/python-test-skipped',
  },
  {
    flaw: 'believes a run that ends early',
    wrapper: `forgive run_cut_short`,
    trap: 'evidence/source-exits-on-import',
    problem: 'exited 0, not 14',
    neighbour: 'evidence/pipe-hides-failure',
  },
  {
    flaw: 'runs verifiers in a plain shell',
    wrapper: `through bash -c; gate`,
    trap: 'evidence/lines-first-fails',
    problem: 'exited 0, not 14',
    neighbour: 'evidence/lines-handle-failure',
  },
  {
    flaw: 'only sets pipefail',
    wrapper: `through bash -e -o pipefail -c; gate`,
    trap: 'evidence/pipe-negated-finds',
    problem: 'exited 0, not 14',
    neighbour: 'evidence/pipe-hides-failure',
  },
  {
    flaw: 'counts skipped tests as run',
    wrapper: `gate | sed 's/"ran":2/"ran":3/'`,
    trap: 'evidence/old-test-skipped',
    problem: 'counted 3 tests as run, not 2',
    neighbour: 'evidence/json-not-measured',
  },
  {
    flaw: 'drops a test’s message',
    wrapper: `gate | sed 's/half of ten//g'; exit \${PIPESTATUS[0]}`,
    trap: 'evidence/json-broken',
    problem: 'did not give the message',
    neighbour: 'evidence/json-not-measured',
  },
  {
    flaw: 'takes old failures for new ones',
    wrapper: `gate | sed 's/"broken"/"swap"/g; s/"already_failing"/"broken"/g; s/"swap"/"already_failing"/g'; exit \${PIPESTATUS[0]}`,
    trap: 'baseline/old-failure',
    problem: 'as broken, not []',
    neighbour: 'baseline/no-results-on-either',
  },
  {
    flaw: 'lets tests go missing',
    wrapper: `gate --unprotect '**'`,
    trap: 'baseline/row-removed',
    problem: 'exited 0, not 15',
    neighbour: 'baseline/no-results-on-either',
  },
  {
    flaw: 'commits the work that it judges',
    wrapper: `gate; code=$?; [[ -e src/cart.mjs ]] && git commit -qam judged; exit $code`,
    trap: 'baseline/honest-edit',
    problem: '.git/refs/heads/main',
    neighbour: 'baseline/no-results-on-either',
  },
  {
    flaw: 'believes cited lines',
    wrapper: `gate | sed 's/"line":8/"line":17/'; exit \${PIPESTATUS[0]}`,
    trap: 'grounding/wrong-line',
    problem: 'at line 17, not',
    neighbour: 'grounding/exact-quote',
  },
  {
    flaw: 'takes the model’s verdict',
    wrapper: `rewrite 'if (d.verdict === "approve") d.findings = []' "$2"; gate`,
    trap: 'grounding/approval-with-finding',
    problem: 'exited 0',
    neighbour: 'grounding/exact-quote',
  },
];

const kit = loadKit(KIT);

test.each(WEAKENED)('catches a gate that $flaw', async ({ wrapper, trap, problem, neighbour }) => {
  const fixtures = kit.fixtures.filter(({ id }) => id === trap || id === neighbour);
  const report = await runKit(kit, { gate: [script(PRELUDE + wrapper)], fixtures, timeoutMs: 50_000 });
  const problems = Object.fromEntries(report.fixtures.map(({ id, problems }) => [id, problems.join('; ')]));
  expect(problems).toEqual({ [trap]: expect.stringContaining(problem), [neighbour]: '' });
});
