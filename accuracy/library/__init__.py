"""The player's games, analyses, queue and training progress, kept in SQLite."""
