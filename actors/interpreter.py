"""Python's defaults favour throughput. An actor's process answers callers who are waiting."""

import gc
import sys

_SWITCH_SECONDS = 0.0002


def favour_latency() -> None:
    """Call it once the process has loaded what it keeps."""
    # The event loop, or a thread that embeds, needs the interpreter only briefly, and would wait 5 ms for it each time.
    sys.setswitchinterval(_SWITCH_SECONDS)
    # Or each full collection would walk every module and model.
    gc.freeze()
