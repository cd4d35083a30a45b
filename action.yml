name: agy-gate
description: Gate a change by its tests, or review it with Google's Antigravity CLI so that only findings on real code count.
branding:
  icon: check-circle
  color: green

inputs:
  mode:
    description: review, which needs agy, or judge, which runs your tests on the base and the change and needs no model.
    default: review
  base:
    description: The branch or commit to compare with. By default, the pull request's base; otherwise HEAD is taken alone.
    default: ${{ github.event.pull_request.base.sha }}
  fail-on:
    description: The least severity that fails the check (critical, high, medium, low, nit or none).
    default: high
  fail-on-inconclusive:
    description: Whether an incomplete review fails the check.
    default: "true"
  security:
    description: Whether to make it a security review.
    default: "false"
  setup:
    description: For judge, commands that install dependencies, one on each line. By default, those of the base's .agy-gate.yaml.
    default: ""
  verify:
    description: For judge, commands that must pass, one on each line. By default, those of the base's .agy-gate.yaml.
    default: ""
  args:
    description: Further arguments for the command, one on each line.
    default: ""

outputs:
  exit:
    description: The exit code of the command.
    value: ${{ steps.review.outputs.exit || steps.judge.outputs.exit }}
  verdict:
    description: approve, request_changes or inconclusive for a review, and empty if it did not start. passed, rejected, held or failed for judge.
    value: ${{ steps.review.outputs.verdict || steps.judge.outputs.verdict }}
  json:
    description: The path of the JSON result. A later review can take a review's as --previous.
    value: ${{ steps.review.outputs.json || steps.judge.outputs.json }}
  receipt:
    description: The path of judge's receipt.
    value: ${{ steps.judge.outputs.receipt }}
  sarif:
    description: The path of the SARIF report.
    value: ${{ steps.review.outputs.sarif }}

runs:
  using: composite
  steps:
    - name: Check the mode
      if: inputs.mode != 'review' && inputs.mode != 'judge'
      shell: bash
      run: echo "mode must be review or judge." >&2; exit 64

    - name: Install the sandbox
      if: runner.os == 'Linux'
      shell: bash
      run: |
        command -v bwrap || { sudo apt-get update -qq && sudo apt-get install -qq bubblewrap; }
        # Ubuntu restricts user namespaces. A hosted runner is thrown away after the job, so only there is that lifted.
        if [[ $RUNNER_ENVIRONMENT == github-hosted ]] && ! bwrap --unshare-all --ro-bind / / true; then
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
        fi

    - name: Build agy-gate
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci --ignore-scripts --include=dev --no-audit --no-fund && npm run --silent build:bin

    - name: Judge
      id: judge
      if: inputs.mode == 'judge'
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        SETUP: ${{ inputs.setup }}
        VERIFY: ${{ inputs.verify }}
        ARGS: ${{ inputs.args }}
      run: |
        gate() { node "$GITHUB_ACTION_PATH/dist/bin/agy-gate.cjs" "$@"; }
        field() { node -p 'require(process.argv[1])[process.argv[2]] ?? process.argv[3] ?? ""' "$result" "$@"; }
        add() {
          while IFS= read -r line; do
            if [[ -n ${line%$'\r'} ]]; then args+=("$1${line%$'\r'}"); fi
          done <<<"$2"
        }
        args=(HEAD)
        add --base= "$BASE"
        add --setup= "$SETUP"
        add --verify= "$VERIFY"
        add '' "$ARGS"

        result=$(mktemp -d "$RUNNER_TEMP/agy-gate.XXXXXX")/judge.json
        status=0
        gate judge "${args[@]}" --json >"$result" || status=$?
        job=$(field job)
        receipt=$(field receipt)
        printf '%s\n' "exit=$status" "verdict=$(field verdict failed)" "json=$result" "receipt=$receipt" >>"$GITHUB_OUTPUT"
        if [[ -n $job ]]; then gate result "$job" || true; else cat "$result"; fi
        if [[ -n $receipt ]]; then gate receipt show "$receipt" --format github >/dev/null; fi
        exit "$status"

    - name: Review
      id: review
      if: inputs.mode == 'review'
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        FAIL_ON: ${{ inputs.fail-on }}
        FAIL_ON_INCONCLUSIVE: ${{ inputs.fail-on-inconclusive }}
        SECURITY: ${{ inputs.security }}
        ARGS: ${{ inputs.args }}
      run: |
        reports=$(mktemp -d "$RUNNER_TEMP/agy-gate.XXXXXX")
        args=(--format github "--fail-on=$FAIL_ON" --output "$reports/review.json" --output "$reports/review.sarif")
        if [[ -n $BASE ]]; then args+=("--base=$BASE"); else args+=(--commit=HEAD); fi
        if [[ $SECURITY == true ]]; then args+=(--security); fi
        while IFS= read -r arg; do
          if [[ -n $arg ]]; then args+=("$arg"); fi
        done <<<"$ARGS"

        status=0
        node "$GITHUB_ACTION_PATH/dist/bin/agy-gate.cjs" review "${args[@]}" || status=$?
        echo "exit=$status" >>"$GITHUB_OUTPUT"
        if [[ -f $reports/review.json ]]; then
          {
            echo "verdict=$(node -p 'require(process.argv[1]).verdict' "$reports/review.json")"
            echo "json=$reports/review.json"
            echo "sarif=$reports/review.sarif"
          } >>"$GITHUB_OUTPUT"
        fi
        if [[ $status == 4 && $FAIL_ON_INCONCLUSIVE == false ]]; then exit 0; fi
        exit "$status"
