"""File → table; one module per format."""
