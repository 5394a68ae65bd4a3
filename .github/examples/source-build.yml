# An example for IREE's repository, or a fork of it: copy it to .github/workflows/ there. It builds
# each pull request, and runs the corpus on that build. Set two repository variables first:
#   IREE_REGRESS_REPOSITORY  OWNER/NAME of the repository that holds iree-regress and its corpus
#   IREE_BUILD_RUNNER        the label of an Ubuntu 24.04 runner that is large enough to build LLVM
name: Regression corpus

on:
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  corpus:
    runs-on: ${{ vars.IREE_BUILD_RUNNER }}
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v7
        with:
          path: iree
          submodules: true
          persist-credentials: false
      - uses: actions/checkout@v7
        with:
          repository: ${{ vars.IREE_REGRESS_REPOSITORY }}
          path: iree-regress
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - name: Install the tools
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends clang lld cmake ninja-build llvm-19-tools
          pip install -c iree-regress/constraints.txt './iree-regress[torch]'
      # IREE's default build has neither the rocm back end nor the hip driver.
      - name: Build IREE
        run: |
          cmake -G Ninja -S iree -B iree-build -DCMAKE_BUILD_TYPE=Release \
            -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ -DIREE_ENABLE_LLD=ON \
            -DIREE_ENABLE_ASSERTIONS=ON -DIREE_TARGET_BACKEND_ROCM=ON -DIREE_HAL_DRIVER_HIP=ON
          cmake --build iree-build
      # The targets are named, so that a build which lacks one is an error and not a skip.
      - name: Run the corpus
        working-directory: iree-regress
        run: >-
          iree-regress run --iree ../iree-build --target cpu --target rocm
          --json ../results/results.json --junit ../results/junit.xml
      - if: ${{ !cancelled() }}
        working-directory: iree-regress
        run: >-
          iree-regress report ../results/results.json
          --markdown "$GITHUB_STEP_SUMMARY" --html ../results/index.html
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: corpus-results
          path: results
          overwrite: true
