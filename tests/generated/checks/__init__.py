"""Runs ormsc on a program and judges what it does."""
