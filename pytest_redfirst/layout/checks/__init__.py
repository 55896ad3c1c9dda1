"""The checks. Each takes a `Page` and yields its faults, and knows nothing of where the page came from."""
