"""Before any test runs: from markers to gates, their options and their candidates."""
