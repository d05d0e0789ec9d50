name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-latest
    container:
      # The bundle runs wherever the C library is at least as new as this system's, glibc 2.35.
      image: ubuntu:22.04
      # Tests wait for orphaned workers to vanish, which needs a first process that reaps them.
      options: --init
    env:
      LANG: C.UTF-8
    timeout-minutes: 60
    steps:
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends ca-certificates git
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v7
      - run: .ci/run
      - uses: actions/upload-artifact@v7
        with:
          name: Linux
          path: dist/MarginLab-*

  other:
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: Windows
            runner: windows-latest
            program: dist/MarginLab/marginlab-cli.exe
          - name: macOS
            runner: macos-latest # arm64
            program: dist/MarginLab.app/Contents/MacOS/marginlab
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    env:
      PROGRAM: ${{ matrix.program }}
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v7
      - run: uv run pytest
      - if: runner.os == 'Windows'
        run: choco install nsis --no-progress
      - run: uv run --group bundle resources/packaging/release.py
      - name: Try the bundle
        run: |
          printf '0 0 -1\n2 2 -1\n2 0 1\n3 0 1\n' > points.txt
          "$PROGRAM" solve points.txt --hard
          "$PROGRAM" export points.txt figure.png
          "$PROGRAM" launcher
          "$PROGRAM" launcher --remove
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.name }}
          path: dist/MarginLab-*

  release:
    if: github.ref_type == 'tag'
    needs: [linux, other]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: |
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --generate-notes
          gh release upload "$GITHUB_REF_NAME" MarginLab-* --clobber
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
