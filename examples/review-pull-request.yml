# Copy to .github/workflows/. docs/reference/ci.md explains each step.
name: Review

on: pull_request

permissions:
  contents: read
  # For inline comments.
  pull-requests: write
  # For code scanning, which in a private repository also reads the workflow's run.
  security-events: write
  actions: read

concurrency:
  group: review-${{ github.ref }}
  cancel-in-progress: true

jobs:
  review:
    # Pull requests from forks and from Dependabot get no Actions secrets, so agy could not sign in.
    if: >-
      github.event.pull_request.head.repo.full_name == github.repository &&
      github.event.pull_request.user.login != 'dependabot[bot]'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false

      - name: Install agy and have it use an API key
        run: |
          curl -fsSL https://antigravity.google/cli/install.sh | bash
          echo "$HOME/.local/bin" >>"$GITHUB_PATH"
          mkdir -p ~/.gemini/antigravity-cli
          echo '{"modelProvider": "gemini"}' >~/.gemini/antigravity-cli/settings.json

      # Name the repository and commit from which you take agy-gate.
      - uses: OWNER/agy-gate@COMMIT
        id: review
        with:
          fail-on: high
        env:
          GEMINI_API_KEY: ${{ secrets.GEMINI_API_KEY }}

      - uses: reviewdog/action-setup@v1
        if: ${{ !cancelled() && steps.review.outputs.sarif }}
        with:
          reviewdog_version: v0.21.0

      - name: Comment on the lines
        if: ${{ !cancelled() && steps.review.outputs.sarif }}
        run: reviewdog -f=sarif -name=agy-gate -reporter=github-pr-review -filter-mode=nofilter <"$SARIF"
        env:
          SARIF: ${{ steps.review.outputs.sarif }}
          REVIEWDOG_GITHUB_API_TOKEN: ${{ github.token }}

      # A partial review is not uploaded, as it would close alerts that still stand. A private repository has code
      # scanning only if it pays for it: then set the variable CODE_SCANNING to true.
      - uses: github/codeql-action/upload-sarif@v4
        if: >-
          !cancelled() && steps.review.outputs.sarif && steps.review.outputs.verdict != 'inconclusive' &&
          (!github.event.repository.private || vars.CODE_SCANNING == 'true')
        with:
          sarif_file: ${{ steps.review.outputs.sarif }}
          category: agy-gate
          ref: refs/pull/${{ github.event.pull_request.number }}/head
          sha: ${{ github.event.pull_request.head.sha }}
