"""From the caller's containers to a `Problem`. Every value is checked here, once."""
