name: Build

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    # The bundle runs wherever the C library is at least as new as this system's.
    runs-on: ubuntu-22.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v7
      - run: .ci/run
      # An artifact would lose the links and the executable bit.
      - run: tar -C dist -czf MarginLab-Linux.tar.gz MarginLab
      - uses: actions/upload-artifact@v5
        with:
          name: MarginLab-Linux
          path: MarginLab-Linux.tar.gz

  other:
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: Windows
            runner: windows-latest
            program: dist/MarginLab/marginlab-cli.exe
            pack: cd dist && 7z a ../MarginLab-Windows.zip MarginLab
          - name: macOS
            runner: macos-latest
            program: dist/MarginLab.app/Contents/MacOS/marginlab
            pack: ditto -c -k --keepParent dist/MarginLab.app MarginLab-macOS.zip
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    env:
      PROGRAM: ${{ matrix.program }}
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v7
      - run: uv run --group bundle pyinstaller --noconfirm resources/packaging/marginlab.spec
      - name: Try the bundle
        run: |
          printf '0 0 -1\n2 2 -1\n2 0 1\n3 0 1\n' > points.txt
          "$PROGRAM" solve points.txt --hard
          "$PROGRAM" export points.txt figure.png
          "$PROGRAM" launcher
          "$PROGRAM" launcher --remove
      - run: ${{ matrix.pack }}
      - uses: actions/upload-artifact@v5
        with:
          name: MarginLab-${{ matrix.name }}
          path: MarginLab-${{ matrix.name }}.zip
      - run: uv run pytest tests/solver
