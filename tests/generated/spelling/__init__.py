"""Writes one meaning as many programs."""
