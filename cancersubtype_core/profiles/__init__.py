"""Unit, scale and reference → fold changes."""
