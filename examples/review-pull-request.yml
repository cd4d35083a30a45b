# Copy to .github/workflows/. docs/ci.md explains each step.
name: Review

on: pull_request

permissions:
  contents: read
  security-events: write

concurrency:
  group: review-${{ github.ref }}
  cancel-in-progress: true

jobs:
  review:
    # A fork's pull request gets no secrets, so agy could not sign in.
    if: github.event.pull_request.head.repo.full_name == github.repository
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

      # A partial review is not uploaded, as it would close alerts that still stand.
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && steps.review.outputs.sarif && steps.review.outputs.verdict != 'inconclusive' }}
        with:
          sarif_file: ${{ steps.review.outputs.sarif }}
          category: agy-gate
