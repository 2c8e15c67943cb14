# Copy to .github/workflows/convtrack.yml, and fill in CONVTRACK_BASE_URL below.
name: convtrack

on: pull_request

permissions:
  contents: read

jobs:
  review:
    runs-on: ubuntu-latest
    env:
      # A release's address. It is written here because a request from a fork gets no variables or secrets.
      CONVTRACK_BASE_URL: ""
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.head.sha }}

      - name: Install convtrack
        run: |
          export CONVTRACK_INSTALL_DIR="$RUNNER_TEMP/bin"
          curl -fsSL "${CONVTRACK_BASE_URL:?fill it in at the top of this job}/install.sh" | sh
          echo "$CONVTRACK_INSTALL_DIR" >>"$GITHUB_PATH"

      - name: Fetch the history, the base and shared attribution
        run: |
          git fetch --quiet --depth=2147483647 origin "$(git rev-parse HEAD)" "+refs/heads/$GITHUB_BASE_REF:refs/remotes/origin/$GITHUB_BASE_REF"
          convtrack sync --fetch

      - name: Fetch the attribution that was shared with the fork
        if: github.event.pull_request.head.repo.full_name != github.repository
        env:
          FORK_URL: ${{ github.event.pull_request.head.repo.clone_url }}
        run: |
          git config remote.fork.url "$FORK_URL"
          convtrack sync --fetch fork || echo "The fork cannot be read, so its prompts come from commit messages alone."

      - name: Write the pull-request body and the report
        run: |
          mkdir "$RUNNER_TEMP/review"
          convtrack pr --dry-run --base="$GITHUB_BASE_REF" >"$RUNNER_TEMP/review/pull-request.md"
          cat "$RUNNER_TEMP/review/pull-request.md" >>"$GITHUB_STEP_SUMMARY"
          convtrack report "origin/$GITHUB_BASE_REF...HEAD" --output "$RUNNER_TEMP/review/report.html"

      - uses: actions/upload-artifact@v4
        with:
          name: convtrack
          path: ${{ runner.temp }}/review

      - name: Fail on a breaking change
        run: convtrack classify "origin/$GITHUB_BASE_REF...HEAD" --fail-on breaking
