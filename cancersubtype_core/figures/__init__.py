"""Results → plotly figures."""
