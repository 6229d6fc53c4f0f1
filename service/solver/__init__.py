"""Deductions, exact odds, hints and reviews. Pure, and sees the visible view only."""
