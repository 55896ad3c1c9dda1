name: CI

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.event.pull_request.number || github.sha }}
  cancel-in-progress: true

jobs:
  tox:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: |
            3.11
            3.12
            3.13
          cache: pip
      - run: python -m pip install tox
      - run: python -m tox

  examples:
    strategy:
      fail-fast: false
      matrix:
        example: [brand_font, checkout_page, settings_page, skip_rule, slide_deck]
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
          cache: pip
      - run: python -m pip install . playwright
      - name: Enforce the gates
        working-directory: examples/${{ matrix.example }}
        env:
          BASE: origin/${{ github.base_ref || 'main' }}
        run: python -m pytest --redfirst-base="$BASE" --redfirst-report --redfirst-html="$RUNNER_TEMP/redfirst.html"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: redfirst-${{ matrix.example }}
          path: ${{ runner.temp }}/redfirst.html
