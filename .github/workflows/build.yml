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

env:
  # The rust-version of Cargo.toml, so that new lints arrive only when it is raised.
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  linux:
    name: Linux
    runs-on: ubuntu-latest
    timeout-minutes: 120
    # Debian 12 has the hosts that the tests expect, and a C library old enough for most users' systems.
    container:
      image: rust:1.95-bookworm
      # JACK and Chromium need more shared memory than a container is given.
      options: --init --shm-size 2g
    steps:
      - uses: actions/checkout@v5

      - name: Install Rust
        run: rustup toolchain install ${{ env.RUSTUP_TOOLCHAIN }} --profile minimal --component clippy,rustfmt

      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none

      - name: Lint for all three systems, and test in every host
        run: .ci/run

      - name: Package
        run: cargo xtask package

      - uses: actions/upload-artifact@v5
        with:
          name: tonotope-Linux
          path: target/dist/*
          if-no-files-found: error

  others:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: Windows, runner: windows-latest }
          - { name: macOS, runner: macos-latest }
    steps:
      - uses: actions/checkout@v5

      - name: Install Rust
        run: rustup toolchain install ${{ env.RUSTUP_TOOLCHAIN }} --profile minimal

      - name: Add both kinds of Mac
        if: runner.os == 'macOS'
        run: rustup target add x86_64-apple-darwin aarch64-apple-darwin

      - name: Test, also in CLAP and VST3 hosts
        run: cargo xtask test

      - name: Package
        run: cargo xtask package

      - uses: actions/upload-artifact@v5
        with:
          name: tonotope-${{ matrix.name }}
          path: target/dist/*
          if-no-files-found: error
