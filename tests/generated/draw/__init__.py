"""Random expressions, state variables and rules."""
