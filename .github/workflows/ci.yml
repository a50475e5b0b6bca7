name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  run:
    name: ${{ matrix.command }}
    runs-on: ubuntu-24.04
    # The libraries' sources come from Debian's archive.
    container: debian:12
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        command: [.ci/run, tools/scripts/release]
    defaults:
      run:
        shell: bash
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates git
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Find the tools
        run: |
          git config --global --add safe.directory "$PWD"
          ln -s "$(tools/scripts/dependencies cuda)/.." /usr/local/cuda
          echo CMAKE_INCLUDE_PATH=/usr/local/cuda/targets/x86_64-linux/include >>"$GITHUB_ENV"
      - run: ${{ matrix.command }}
      - if: matrix.command == 'tools/scripts/release'
        uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist
