"""Reviews as PGN, CSV and HTML."""
