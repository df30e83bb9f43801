"""Every limit on input. `docs/inputs.md` lists them for users."""

MEGABYTE = 1_000_000

GAME_CHARACTERS = 1_000_000
GAME_PLIES = 2_000
VARIATION_DEPTH = 100
# How far the reader looks for the next game after an oversized one.
SKIPPED_CHARACTERS = 50_000_000
ARCHIVE_DEPTH = 2

# Uploads and replies are held whole. Local files stream, so these do not apply to them.
UPLOAD_BYTES = 100 * MEGABYTE
UNPACKED_BYTES = 200 * MEGABYTE
UPLOAD_GAMES = 50_000
FETCHED_GAMES = 10_000

# For each visitor to a shared server.
VISITOR_GAMES = 20_000
VISITOR_QUEUE = 500
