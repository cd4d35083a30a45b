name: agy-gate review
description: Review a change with Google's Antigravity CLI. Only findings whose quoted code is real can fail the check.
branding:
  icon: check-circle
  color: green

inputs:
  base:
    description: The branch or commit to compare with. By default, the pull request's base; otherwise HEAD is reviewed alone.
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
  args:
    description: Further arguments for `agy-gate review`, one on each line.
    default: ""

outputs:
  exit:
    description: The exit code of `agy-gate review`.
    value: ${{ steps.review.outputs.exit }}
  verdict:
    description: approve, request_changes or inconclusive. Empty if the review did not start.
    value: ${{ steps.review.outputs.verdict }}
  json:
    description: The path of the JSON result, which a later review can take as --previous.
    value: ${{ steps.review.outputs.json }}
  sarif:
    description: The path of the SARIF report.
    value: ${{ steps.review.outputs.sarif }}

runs:
  using: composite
  steps:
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

    - name: Review
      id: review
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
