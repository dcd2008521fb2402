# Builds what a release publishes, on each system. This workflow has never run.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The npm package and the site are the same for every system.
          - { os: ubuntu-latest, parts: native wheel npm site }
          - { os: windows-latest, parts: native wheel }
          - { os: macos-latest, parts: native wheel }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/setup-dotnet@v4
        with:
          dotnet-version: 10.0.x
      - run: rustup update stable && rustup default stable
      - run: .ci/release packages ${{ matrix.parts }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: packages
