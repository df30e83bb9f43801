"""The board. Python decides everything, and the script only shows it and reports what is played."""
