name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - name: Install the oldest supported Rust
        run: |
          rustup toolchain install 1.95 --profile minimal
          rustup default 1.95
      # The third-party sample files are not in the repository.
      - run: .ci/run --without-samples
