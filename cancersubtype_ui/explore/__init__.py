"""The tabs of the Explore and Gene sets pages."""
