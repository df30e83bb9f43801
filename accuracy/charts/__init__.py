"""Plotly figures, as plain dictionaries: building `go.Figure` objects costs more than drawing."""
