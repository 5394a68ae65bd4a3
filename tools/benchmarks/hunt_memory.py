"""Whether a hunt's memory stays flat: python tools/benchmarks/hunt_memory.py HUNT-OPTION...

It samples the resident size of the hunt's own process, since no child outlives a few batches.
Exits 1 if the peak of the last five minutes is over 1.2 times that of the first five.
"""

import sys
import time
from contextlib import suppress

import psutil

from metering import print_heading, print_row

WINDOW_SECONDS, MOST_GROWTH = 300, 1.2

if __name__ == "__main__":
    hunt = psutil.Popen([sys.executable, "-m", "iree_regress", "hunt", *sys.argv[1:]])
    sizes = []
    with suppress(psutil.NoSuchProcess):
        while hunt.poll() is None:
            sizes.append(hunt.memory_info().rss / 1e6)
            time.sleep(1)
    first, last = max(sizes[:WINDOW_SECONDS]), max(sizes[-WINDOW_SECONDS:])
    print_heading("Minutes", "First five, MB", "Last five, MB", "Ratio")
    print_row(len(sizes) // 60, f"{first:.0f}", f"{last:.0f}", f"{last / first:.2f}")
    sys.exit(last > MOST_GROWTH * first)
