"""Errors, seeds, threads, memory and progress."""
