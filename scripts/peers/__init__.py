"""The Python programs that rankbench is timed against."""
