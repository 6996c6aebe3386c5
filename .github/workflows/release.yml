# A tag such as v0.2.0 makes a draft release. Started by hand, it only builds.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        # Each builds for itself: build.rs tries its static link by running it, and `dist` runs `interlock`.
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    env:
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo xtask dist
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: test "$(target/release/interlock --version)" = "interlock ${GITHUB_REF_NAME#v}"
      - name: Check that the programs are static
        if: runner.os == 'Linux'
        run: |
          for program in target/dist/interlock/bin/*; do
            file "$program" | grep 'statically linked'
          done
      - name: Install from the npm packages, and hold a push
        run: |
          HOME=$(mktemp -d)
          npm install --global --offline --prefix "$HOME/npm" target/dist/npm/*.tgz
          PATH="$HOME/npm/bin:$PATH"
          interlock install --user
          interlock doctor
      - name: Collect the files
        run: mkdir release && mv target/dist/*.tar.gz target/dist/npm/*.tgz release
      - name: Keep the main npm package of one build only
        if: matrix.runner != 'ubuntu-24.04'
        run: rm release/interlock-guard-[0-9]*.tgz
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: release
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: sha256sum -- *.tar.gz *.tgz >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "See CHANGELOG.md." -- *.tar.gz *.tgz SHA256SUMS
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
