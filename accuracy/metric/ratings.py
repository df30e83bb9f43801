"""How accuracy varies with rating. `scripts/fit_ratings.py` prints the table."""

import numpy as np

SOURCE = (
    "16,833 analysed Lichess rapid games of 2021–22, converted to Stockfish 18's centipawn scale"
)
BAND_WIDTH = 200
PERCENTILES = (1, 5, 10, 25, 50, 75, 90, 95, 99)
# Game accuracy by Lichess's formula, for players from each rating on.
QUANTILES = {
    800: (34.9, 40.9, 45.2, 55.5, 69.3, 79.5, 87.1, 91.7, 97.0),
    1000: (37.4, 43.9, 48.8, 60.1, 72.3, 81.3, 88.1, 92.5, 96.8),
    1200: (40.3, 49.4, 55.7, 66.8, 76.4, 83.7, 89.7, 93.0, 96.9),
    1400: (42.7, 51.6, 58.5, 69.3, 77.8, 84.6, 90.6, 93.5, 97.4),
    1600: (45.6, 54.5, 61.8, 71.9, 79.8, 85.9, 91.0, 93.5, 96.7),
    1800: (47.6, 58.7, 65.6, 74.9, 81.8, 87.2, 91.8, 94.2, 97.0),
    2000: (51.1, 64.3, 70.4, 77.4, 83.5, 88.7, 92.8, 94.7, 97.2),
    2200: (54.7, 70.2, 74.5, 80.1, 85.7, 90.4, 94.1, 95.4, 97.4),
    2400: (56.4, 71.4, 75.9, 82.6, 88.0, 92.3, 95.3, 96.3, 97.8),
}


def band_of(rating: float) -> int:
    return int(np.clip(rating // BAND_WIDTH * BAND_WIDTH, min(QUANTILES), max(QUANTILES)))


def band_name(rating: float) -> str:
    band = band_of(rating)
    if band == min(QUANTILES):
        return f"under {band + BAND_WIDTH}"
    return f"{band}+" if band == max(QUANTILES) else f"{band}–{band + BAND_WIDTH - 1}"


def percentile(accuracy: float, rating: float) -> int:
    """The share of games at that rating with a lower accuracy, from 1 to 99."""
    return round(float(np.interp(accuracy, QUANTILES[band_of(rating)], PERCENTILES)))
