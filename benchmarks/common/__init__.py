"""What the benchmarks share: the protocol, the criteria, and ways to measure."""
