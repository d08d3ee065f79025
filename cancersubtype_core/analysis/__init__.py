"""Explanation, embedding, associations and survival."""
