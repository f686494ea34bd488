name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  # The oldest that is supported.
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      # The third-party sample files are not in the repository.
      - run: .ci/run --without-samples

  windows-and-macos:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-2025, macos-15]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo test --workspace --locked --no-fail-fast

  npm:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: scripts/web --build
      - run: npm pack ./web --pack-destination web/dist
      - uses: actions/upload-artifact@v4
        with:
          name: npm
          path: |
            web/dist/*.tgz
            web/dist/scumble-standalone.js

  packages:
    needs: npm
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-22.04, windows-2025, macos-15]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      # The program and the wheel embed the viewer that lies there.
      - uses: actions/download-artifact@v4
        with:
          name: npm
          path: web/dist
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo install --locked --path crates/scumble-cli --root program
      - uses: PyO3/maturin-action@v1
        with:
          args: --out dist --compression-level 9
          manylinux: 2_28
          rust-toolchain: ${{ env.RUSTUP_TOOLCHAIN }}
      - name: Test the wheel
        run: |
          source scripts/setup.sh
          need_adapter
          pip install dist/*.whl -r python/requirements-dev.txt
          python -m pytest
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: ${{ matrix.system }}
          path: |
            dist/*.whl
            program/bin/*
