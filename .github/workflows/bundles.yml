# Builds dist/ as the artifact "dist", and tries each bundle on its own system.
name: Bundles

on:
  workflow_call:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    container:
      image: debian:bookworm
      options: --init
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates git
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: git config --global safe.directory "$PWD" && tools/release/dist
      - run: tools/release/check bundles
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist

  try:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-latest, unpack: tar -xf dist/*-linux-*.tar.gz }
          - { runner: macos-latest, unpack: tar -xf dist/*-macos-*.tar.gz }
          - { runner: windows-latest, unpack: unzip -q dist/*-windows-*.zip }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      - run: ${{ matrix.unpack }}
      - run: tools/release/try "$(echo "$PWD"/illiac-*/)illiac"
      - if: runner.os == 'Windows'
        run: cd illiac-*/ && ./illiac view programs/matrix_add.asm --step 2 --screenshot view.png
