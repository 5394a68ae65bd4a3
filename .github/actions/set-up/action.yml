name: Set up
description: Python, LLVM's FileCheck, and what `install` names, at the pinned versions.

inputs:
  install:
    description: One requirement for pip.
    default: .

runs:
  using: composite
  steps:
    - uses: actions/setup-python@v5
      with:
        python-version: "3.11"
        cache: pip
        cache-dependency-path: constraints.txt
    - run: sudo apt-get update && sudo apt-get install -y --no-install-recommends llvm-19-tools
      shell: bash
    - run: pip install -c constraints.txt "$REQUIREMENT"
      shell: bash
      env:
        REQUIREMENT: ${{ inputs.install }}
