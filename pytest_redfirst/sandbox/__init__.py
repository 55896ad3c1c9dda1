"""A copy of the project, and child pytests in it."""
