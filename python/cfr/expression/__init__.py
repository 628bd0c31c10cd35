"""Formulas without data: their names and parameters, reading them, and walking them."""
