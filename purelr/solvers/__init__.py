"""Each solver yields its iterates, and stops when the last one is the optimum."""
