import gc


def collect_garbage_seldom() -> None:
    """Imports and bulk reads make many objects and little garbage."""
    gc.set_threshold(50_000)
