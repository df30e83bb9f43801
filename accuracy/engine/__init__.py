"""Finding, running and directing Stockfish."""
