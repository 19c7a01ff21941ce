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

  publish:
    needs: [checks, binaries]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - run: cargo publish --workspace --locked
        env:
          CARGO_REGISTRY_TOKEN: ${{ secrets.CARGO_REGISTRY_TOKEN }}
      - uses: actions/download-artifact@v4
        with:
          path: target/archives
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --generate-notes target/archives/*
        env:
          GH_TOKEN: ${{ github.token }}
