"""Python's collector of cycles, tuned for a process that has finished starting."""

import gc


def settle_in() -> None:
    """What is loaded by now stays, so no collection need walk it. A batch fits between two."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000, 10, 10)
