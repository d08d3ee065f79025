"""Any identifier → Entrez."""
