name: Hunt

on:
  schedule:
    - cron: "47 14 * * *"
  workflow_dispatch:
    inputs:
      iree:
        description: nightly, latest or a version
        default: nightly

permissions:
  contents: read

concurrency:
  group: hunt

jobs:
  hunt:
    runs-on: ubuntu-24.04
    timeout-minutes: 75
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
        with:
          install: .[torch]
      # The findings of earlier nights, so that only what is new is listed.
      - uses: actions/cache/restore@v6
        with:
          path: findings
          key: findings-${{ github.run_id }}
          restore-keys: findings-
      # Exit 1 is a finding, which is what a hunt is for. Only a broken set-up fails the job.
      - name: Hunt with a new seed
        shell: bash
        run: |
          status=0
          iree-regress hunt --iree "$IREE" --seed "$GITHUB_RUN_NUMBER" --minutes 45 \
            --into findings --json findings/tonight.json > listing.txt || status=$?
          sed 's/^/    /' listing.txt | tee -a "$GITHUB_STEP_SUMMARY"
          test "$status" -le 1
        env:
          IREE: ${{ inputs.iree || vars.NIGHTLY_IREE || 'nightly' }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: findings
          path: findings
          overwrite: true
      # A trial of some other version must not hide its bugs from the nights to come.
      - if: ${{ !cancelled() && github.event_name == 'schedule' }}
        uses: actions/cache/save@v6
        with:
          path: findings
          key: findings-${{ github.run_id }}-${{ github.run_attempt }}
