name: Checks

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  everything:
    runs-on: ubuntu-latest
    env:
      CHROMIUM: google-chrome
    steps:
      - uses: actions/checkout@v4
      - uses: Swatinem/rust-cache@v2
      # The cluster's test makes a network namespace, which Ubuntu otherwise keeps for root.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest, ubuntu-24.04-arm]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: Swatinem/rust-cache@v2
      - run: cargo clippy --workspace --all-targets --locked -- -D warnings
      - run: cargo test --workspace --locked

  oldest-rust-and-wasm:
    runs-on: ubuntu-latest
    env:
      RUSTUP_TOOLCHAIN: "1.94"
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target wasm32-unknown-unknown
      - run: cargo check --workspace --locked
      - run: .ci/wasm

  licences:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: EmbarkStudios/cargo-deny-action@v2

  compatibility:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - name: Find the last release before this commit
        id: release
        run: echo "tag=$(git describe --tags --abbrev=0 --match 'v*' HEAD^ || true)" >> "$GITHUB_OUTPUT"
      - if: steps.release.outputs.tag != ''
        uses: obi1kenobi/cargo-semver-checks-action@v2
        with:
          baseline-rev: ${{ steps.release.outputs.tag }}
          # No version number excuses a break.
          release-type: minor
