"""Lichess's Win%, accuracy, judgements and phases, over a batch of games. No I/O."""
