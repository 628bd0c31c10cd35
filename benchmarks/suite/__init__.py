"""The benchmarks, one subject to a module.

A function that returns `Measures` runs one case. The scorecard runs a choice of cases on two
builds. A module's `SECTIONS` run all of them, and return the `Figures` that the docs show.
"""
