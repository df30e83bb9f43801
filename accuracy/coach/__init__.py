"""What a review means for the player: reasons, puzzles, and patterns across games."""
