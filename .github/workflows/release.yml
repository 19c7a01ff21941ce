name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  checks:
    uses: ./.github/workflows/checks.yml

  binaries:
    strategy:
      matrix:
        include:
          - { os: ubuntu-22.04, name: linux-x86_64 }
          - { os: ubuntu-22.04-arm, name: linux-aarch64 }
          - { os: macos-latest, name: macos-aarch64 }
          - { os: windows-latest, name: windows-x86_64, suffix: .exe }
    runs-on: ${{ matrix.os }}
    env:
      PACKAGE: tabiya-${{ github.ref_name }}-${{ matrix.name }}
      SUFFIX: ${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v4
      - run: cargo build --release --locked
      - name: Check that the tag is the version
        run: test "$(target/release/tabiya --version)" = "tabiya ${GITHUB_REF_NAME#v}"
      - name: Pack
        run: |
          mkdir "$PACKAGE"
          cp -r README.md LICENSE-* docs target/release/{augur,savant,tabiya}"$SUFFIX" "$PACKAGE"
          "$PACKAGE/augur" bench
          tar czf "$PACKAGE.tar.gz" "$PACKAGE"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: "*.tar.gz"

  # An interface that the docs do not show may break, but Cargo must be told by the version number.
  version:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - name: Find the last release, and its libraries that still exist
        id: last
        run: |
          # The first release has no tag.
          release=$(git describe --tags --abbrev=0 --match 'v[0-9]*' HEAD^ || echo b1b6f64)
          libraries=$(for crate in $(.ci/publish --list); do
            folder=$(cargo pkgid -p "$crate" | sed "s|^path+file://$PWD/||; s|#.*||")
            if git cat-file -e "$release:$folder/src/lib.rs" 2>/dev/null; then echo "$crate"; fi
          done | paste -sd,)
          printf 'release=%s\nlibraries=%s\n' "$release" "$libraries" >> "$GITHUB_OUTPUT"
      - uses: obi1kenobi/cargo-semver-checks-action@v2
        with:
          baseline-rev: ${{ steps.last.outputs.release }}
          package: ${{ steps.last.outputs.libraries }}

  ship-binaries:
    needs: [checks, binaries, version]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: target/archives
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --generate-notes target/archives/*
        env:
          GH_TOKEN: ${{ github.token }}

  # The registry admits new crates slowly, so this can take hours. If it fails, run it again.
  publish-crates:
    needs: [checks, binaries, version]
    runs-on: ubuntu-latest
    timeout-minutes: 360
    steps:
      - uses: actions/checkout@v4
      - run: .ci/publish
        env:
          CARGO_REGISTRY_TOKEN: ${{ secrets.CARGO_REGISTRY_TOKEN }}
