"""Takes back mistakes in what was loaded: withdrawing it, and correcting its texts."""
