name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # The container fixes the versions of clang-format and clang-tidy.
  everything:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: bash .ci/run
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: reports
          path: |
            build/reports
            build/parity

  # Other compilers and a real Arm processor, held to the same goldens.
  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - run: make -j"$(nproc)" deps test
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: reports-${{ matrix.runner }}
          path: build/reports
