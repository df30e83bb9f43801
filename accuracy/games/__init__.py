"""Games, and reading them from text, files and sites."""
