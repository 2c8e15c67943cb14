name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yml

  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Check that the tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version package.json)"
      - run: npm run release -- --base-url "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME"
      - run: npm pack --pack-destination dist/release
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: dist/release

  # The binaries are cross-compiled, so each is installed and made to record before it is published.
  try:
    needs: build
    strategy:
      matrix:
        include:
          - runner: ubuntu-latest
          - runner: ubuntu-24.04-arm
          - runner: macos-latest
          - runner: macos-15-intel
          - runner: windows-latest
          - runner: ubuntu-latest
            image: alpine:3
          - runner: ubuntu-24.04-arm
            image: alpine:3
    runs-on: ${{ matrix.runner }}
    env:
      IMAGE: ${{ matrix.image }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          name: release
          path: dist/release
      - if: ${{ !matrix.image }}
        run: sh build/release/try.sh dist/release
      - if: ${{ matrix.image }}
        run: docker run --rm -v "$PWD:/source:ro" -w /source "$IMAGE" sh -c 'apk add -q curl git libstdc++ && sh build/release/try.sh dist/release'

  publish:
    needs: [test, try]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
