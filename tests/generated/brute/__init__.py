"""Slow and plain solvers, which share no code with ormsc."""
