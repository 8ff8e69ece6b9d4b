name: Build

on:
  push:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  build:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        include:
          # A Linux build needs at least the C library that it was built on, so this one is old.
          - { name: Linux, runner: ubuntu-22.04 }
          - { name: Windows, runner: windows-latest }
          - { name: macOS, runner: macos-latest }
    env:
      # The rust-version of Cargo.toml, so that new lints arrive only when it is raised.
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v5

      - name: Install Rust
        run: rustup toolchain install ${{ env.RUSTUP_TOOLCHAIN }} --profile minimal --component clippy,rustfmt

      - name: Add both kinds of Mac
        if: runner.os == 'macOS'
        run: rustup target add x86_64-apple-darwin aarch64-apple-darwin

      - name: Install the standalone's audio libraries
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends pkg-config libasound2-dev libjack-jackd2-dev

      - name: Check formatting and lints
        if: runner.os == 'Linux'
        run: |
          cargo fmt --all --check
          cargo clippy --locked --release --workspace --all-targets --all-features -- --deny warnings

      - name: Test
        run: cargo xtask test

      - name: Package
        run: cargo xtask package

      - uses: actions/upload-artifact@v5
        with:
          name: tonotope-${{ matrix.name }}
          path: target/dist/*
          if-no-files-found: error
