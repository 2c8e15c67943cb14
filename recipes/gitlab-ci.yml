# Add to .gitlab-ci.yml, and set the CI/CD variable CONVTRACK_BASE_URL to a release's address.
convtrack:
  image: buildpack-deps:bookworm-scm
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - base=$CI_MERGE_REQUEST_TARGET_BRANCH_NAME
    - export PATH="$HOME/.local/bin:$PATH"
    - curl -fsSL "${CONVTRACK_BASE_URL:?}/install.sh" | sh
    - git fetch --quiet --depth=2147483647 origin "$(git rev-parse HEAD)" "+refs/heads/$base:refs/remotes/origin/$base"
    - convtrack sync --fetch
    - rm -rf convtrack-review && mkdir convtrack-review
    - convtrack pr --dry-run --base="$base" >convtrack-review/pull-request.md
    - convtrack report "origin/$base...HEAD" --output convtrack-review/report.html
    - convtrack classify "origin/$base...HEAD" --fail-on high
  artifacts:
    when: always
    expose_as: convtrack
    paths:
      - convtrack-review/
