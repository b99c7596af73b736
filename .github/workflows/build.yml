name: Test and package

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Linux that has WebKitGTK 4.1, so that its packages install on the newer ones.
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    env:
      # Windows builds its own OpenSSL, which the Perl that comes with Git can't configure.
      OPENSSL_SRC_PERL: ${{ matrix.os == 'windows-latest' && 'C:/Strawberry/perl/bin/perl' || 'perl' }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
      - run: rustup toolchain install stable --profile default && rustup default stable
      - uses: Swatinem/rust-cache@v2

      - name: Test, with the real window
        if: runner.os == 'Linux'
        run: make test
      # The end-to-end tests need WebKitGTK's WebDriver and D-Bus.
      - name: Test
        if: runner.os != 'Linux'
        run: npm ci && npm run build && npm test && cargo test --locked --workspace

      - name: Package
        run: cargo build --locked --release --package clawtray --package clawtray-cli && scripts/package.sh
      - uses: actions/upload-artifact@v4
        with:
          name: clawtray-${{ runner.os }}
          if-no-files-found: error
          path: |
            target/release/bundle/deb/*.deb
            target/release/bundle/rpm/*.rpm
            target/release/bundle/dmg/*.dmg
            target/release/bundle/nsis/*.exe
