name: Nightly

on:
  schedule:
    - cron: "23 12 * * *"
  workflow_dispatch:
    inputs:
      iree:
        description: nightly, latest or a version
        default: nightly

permissions:
  contents: read

concurrency:
  group: nightly

env:
  IREE: ${{ inputs.iree || vars.NIGHTLY_IREE || 'nightly' }}

jobs:
  # `nightly` is looked up once, so that a wheel published meanwhile cannot split the shards.
  toolchains:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    outputs:
      version: ${{ steps.newest.outputs.version }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
      - id: newest
        shell: bash
        run: iree-regress toolchains fetch "$IREE" | sed 's/ .*//; s/^/version=/' >> "$GITHUB_OUTPUT"
      - uses: actions/cache@v6
        with:
          path: ~/.cache/iree-regress/toolchains
          key: night-toolchains-${{ steps.newest.outputs.version }}
      - name: Fetch the toolchain of the gfx940 lane
        run: iree-regress toolchains fetch 3.2.0
      # The newest baseline is copied to a key of this run, which has no attempt in it. So a re-run
      # gets that one again, and not the one that the first attempt saved.
      - run: mkdir baseline
      - uses: actions/cache@v6
        with:
          path: baseline
          key: start-of-night-${{ github.run_id }}
          restore-keys: baseline-

  shard:
    needs: toolchains
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
        with:
          install: .[torch]
      - uses: actions/cache/restore@v6
        with:
          path: ~/.cache/iree-regress/toolchains
          key: night-toolchains-${{ needs.toolchains.outputs.version }}
      - run: mkdir baseline
      - uses: actions/cache/restore@v6
        with:
          path: baseline
          key: start-of-night-${{ github.run_id }}
          restore-keys: baseline-
      # Triage reads IREE's history to rank the suspects. A night without it only lacks those.
      - uses: actions/checkout@v7
        id: history
        continue-on-error: true
        with:
          repository: iree-org/iree
          path: iree
          fetch-depth: 0
          persist-credentials: false
      - run: >-
          iree-regress run --suite nightly --iree "$VERSION" --shard "$SHARD" --baseline baseline
          ${{ steps.history.outcome == 'success' && '--repo iree' || '' }}
          --json results/results.json --junit results/junit.xml --export-issues issues
        env:
          VERSION: ${{ needs.toolchains.outputs.version }}
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
          # With this secret, triage narrows a boundary from two nightlies to a commit.
          GITHUB_TOKEN: ${{ secrets.IREE_ARTIFACTS_TOKEN }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: results-${{ matrix.shard }}
          path: results
          overwrite: true
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: issues-${{ matrix.shard }}
          path: issues
          if-no-files-found: ignore
          overwrite: true

  # It runs whatever became of the others: a shard that left no file makes the report red.
  report:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
      - run: mkdir baseline results
      - uses: actions/cache/restore@v6
        with:
          path: baseline
          key: start-of-night-${{ github.run_id }}
          restore-keys: baseline-
      - uses: actions/download-artifact@v8
        with:
          pattern: results-*
          path: results
      - run: >-
          iree-regress report results --baseline baseline --save-baseline baseline/nightly.json
          --markdown "$GITHUB_STEP_SUMMARY" --html report/index.html --json report/results.json
      - if: ${{ !cancelled() }}
        run: iree-regress list --markdown report/catalogue.md
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: report
          path: report
          overwrite: true
      # A trial of some other version must not become what tomorrow is compared with.
      - if: ${{ !cancelled() && github.event_name == 'schedule' }}
        uses: actions/cache/save@v6
        with:
          path: baseline
          key: baseline-${{ github.run_id }}-${{ github.run_attempt }}

  # Checks and records can rot too. Each repro has its turn once in thirty nights.
  verify:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
        with:
          install: .[torch,onnx]
      - run: .ci/verify --slice 30

  slow-tests:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
        with:
          install: tox
      - run: tox -e slow

  # Off until the repository variable MI300_RUNNER names the label of a self-hosted runner with ROCm.
  mi300:
    needs: toolchains
    if: ${{ vars.MI300_RUNNER != '' }}
    runs-on: [self-hosted, "${{ vars.MI300_RUNNER }}"]
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: python -m venv .venv && .venv/bin/pip install -c constraints.txt '.[torch]'
      - run: >-
          .venv/bin/iree-regress run --target rocm --require-run rocm --iree "$VERSION" --no-cache
          --json mi300/results.json --junit mi300/junit.xml --export-issues mi300/issues
        env:
          VERSION: ${{ needs.toolchains.outputs.version }}
      - if: ${{ !cancelled() }}
        run: >-
          .venv/bin/iree-regress report mi300/results.json
          --markdown "$GITHUB_STEP_SUMMARY" --html mi300/index.html
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: mi300
          path: mi300
          overwrite: true
