"""Gene sets, and their enrichment on CPU and GPU."""
