"""Small tools that know nothing of formulas or of data."""
