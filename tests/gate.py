"""Jobs that last as long as a test wants. A worker process imports this, so it loads no Qt."""

import time

from marginlab.solver.basics.progress import report_progress


def once_open(gate, job):
    """Like any slow job, it reports progress and can be cancelled, until the file `gate` exists."""
    while not gate.exists():
        report_progress("Held")
        time.sleep(0.005)
    return job()


def never_return(sign):
    """Like a call into a library, it reaches no checkpoint. The file `sign` shows that it began."""
    sign.touch()
    while True:
        time.sleep(1)
