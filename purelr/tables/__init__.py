"""From a raw table and a formula to a problem. `fit_table` and the commands both come this way."""
