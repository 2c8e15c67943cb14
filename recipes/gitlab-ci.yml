# Add to .gitlab-ci.yml, and fill in CONVTRACK_BASE_URL below.
convtrack:
  image: buildpack-deps:bookworm-scm
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    # A release's address. It is written here because a fork's pipeline gets none of this project's variables.
    CONVTRACK_BASE_URL: ""
  script:
    - base=$CI_MERGE_REQUEST_TARGET_BRANCH_NAME
    - export PATH="$HOME/.local/bin:$PATH"
    - curl -fsSL "${CONVTRACK_BASE_URL:?fill it in at the top of this job}/install.sh" | sh
    - git fetch --quiet --depth=2147483647 origin "$(git rev-parse HEAD)"
    # In a fork's pipeline origin is the fork, whose copy of the target branch may be old or missing.
    - git update-ref "refs/remotes/origin/$base" "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${CI_MERGE_REQUEST_DIFF_BASE_SHA:?}}"
    - convtrack sync --fetch
    - |
      if [ "$CI_MERGE_REQUEST_SOURCE_PROJECT_URL" != "$CI_PROJECT_URL" ]; then
        git config remote.fork.url "$CI_MERGE_REQUEST_SOURCE_PROJECT_URL.git"
        convtrack sync --fetch fork || echo "The fork cannot be read, so its prompts come from commit messages alone."
      fi
    - rm -rf convtrack-review && mkdir convtrack-review
    - convtrack pr --dry-run --base="$base" >convtrack-review/pull-request.md
    - convtrack report "origin/$base...HEAD" --output convtrack-review/report.html
    - convtrack classify "origin/$base...HEAD" --fail-on breaking
  artifacts:
    when: always
    expose_as: convtrack
    paths:
      - convtrack-review/
