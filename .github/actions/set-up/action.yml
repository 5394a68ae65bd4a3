name: Set up
description: Python, LLVM's FileCheck, and what `install` names, at the pinned versions.

inputs:
  install:
    description: One requirement for pip.
    default: .

runs:
  using: composite
  steps:
    - uses: actions/setup-python@v7
      with:
        python-version: "3.11"
    # A hosted runner has 14 GB of disk, and torch's default build takes much of that.
    - name: Bound what stays on disk
      shell: bash
      run: |
        echo IREE_REGRESS_CACHE_LIMIT=3GB >> "$GITHUB_ENV"
        echo PIP_NO_CACHE_DIR=1 >> "$GITHUB_ENV"
    - run: sudo apt-get update && sudo apt-get install -y --no-install-recommends llvm-19-tools
      shell: bash
    - run: pip install -c constraints.txt "$REQUIREMENT"
      shell: bash
      env:
        REQUIREMENT: ${{ inputs.install }}
