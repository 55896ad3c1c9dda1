"""Gathers the results of a run, starts the comparisons that need them all, and writes the report."""
