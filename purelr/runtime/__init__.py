"""All that differs between runtimes: what floats hold, and which built-ins exist."""
