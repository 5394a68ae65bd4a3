name: Pull request

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  package:
    name: Lint, types and tests
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
        with:
          install: tox
      - uses: actions/cache@v6
        with:
          path: ~/.cache/iree-regress/toolchains
          key: test-toolchains-${{ hashFiles('tools/tests/support.py') }}
      - run: tox

  smoke:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
        with:
          install: .[torch,onnx]
      - run: mkdir results
      - run: iree-regress run --suite smoke --json results/smoke.json
      - if: ${{ !cancelled() }}
        run: iree-regress report results --markdown "$GITHUB_STEP_SUMMARY"

  touched:
    name: Mutate and verify the touched repros
    if: ${{ github.event_name == 'pull_request' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      # A pull request is checked out as a merge, whose first parent is its base.
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
          fetch-depth: 2
      - uses: ./.github/actions/set-up
        with:
          install: .[torch,onnx]
      - run: .ci/verify --since HEAD^
