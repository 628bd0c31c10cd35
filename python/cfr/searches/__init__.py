"""Each method's call into the core, and what they share."""
