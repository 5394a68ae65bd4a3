"""pytest as a user of the installed plugin starts it."""

import os
import subprocess
import sys

from support import Ran


def run_pytest(folder, *arguments, env=None):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST_")}
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "no:hypothesispytest", *arguments],
        cwd=folder,
        env=inherited | (env or {}),
        capture_output=True,
        text=True,
        timeout=600,  # xdist waits for ever for a remote worker that failed to start.
    )
    return Ran(done.returncode, done.stdout, done.stderr)
