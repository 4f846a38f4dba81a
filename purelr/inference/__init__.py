"""Figures that follow from a fit: standard errors, tests, intervals, residuals and metrics."""
