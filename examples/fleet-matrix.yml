# Copy to .github/workflows/. docs/reference/fleets.md explains each step.
name: Fleet

on: workflow_dispatch

permissions:
  contents: read

env:
  # Name the repository and commit from which you take agy-gate.
  AGY_GATE_REPOSITORY: OWNER/agy-gate
  AGY_GATE_COMMIT: COMMIT
  # Both jobs need agy-gate and its sandbox. A hosted runner is thrown away, so its limit on namespaces can be lifted.
  INSTALL: |
    sudo apt-get update -qq && sudo apt-get install -qq bubblewrap
    sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
    git clone --quiet "https://github.com/$AGY_GATE_REPOSITORY" "$RUNNER_TEMP/agy-gate"
    cd "$RUNNER_TEMP/agy-gate" && git checkout --quiet "$AGY_GATE_COMMIT" && npm ci && npm link

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install agy-gate
        run: bash -ec "$INSTALL"
      - name: Install agy and have it use an API key
        run: |
          curl -fsSL https://antigravity.google/cli/install.sh | bash
          echo "$HOME/.local/bin" >>"$GITHUB_PATH"
          mkdir -p ~/.gemini/antigravity-cli
          echo '{"modelProvider": "gemini"}' >~/.gemini/antigravity-cli/settings.json
      - run: agy-gate fleet fleet.yaml --shard "$SHARD" --export "$RUNNER_TEMP/results"
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
          GEMINI_API_KEY: ${{ secrets.GEMINI_API_KEY }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/results
          overwrite: true

  # It needs neither agy nor a secret.
  combine:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install agy-gate
        run: bash -ec "$INSTALL"
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: ${{ runner.temp }}/results
      - name: Gate and combine
        run: |
          mkdir "$RUNNER_TEMP/combined"
          agy-gate fleet fleet.yaml --from "$RUNNER_TEMP/results" --json >"$RUNNER_TEMP/combined/fleet.json"
          job=$(jq -r .combined.job "$RUNNER_TEMP/combined/fleet.json")
          agy-gate diff "$job" >"$RUNNER_TEMP/combined/change.patch"
      - if: ${{ !cancelled() }}
        run: agy-gate report --html "$RUNNER_TEMP/combined/report.html"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: combined
          path: ${{ runner.temp }}/combined
          overwrite: true
