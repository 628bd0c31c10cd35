"""The scorecard's cases, how they reach two builds, and how the results are compared."""
