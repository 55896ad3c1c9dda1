"""All use of the private API of pytest and of other plugins. What is missing there refuses the gate."""
