"""Colours. Blue is always praise and orange complaints; purple is an amount that takes no side."""

import numpy as np
from matplotlib.colors import to_hex, to_rgb

PRAISE = "#1f6fb2"
COMPLAINT = "#c94f0a"
NEUTRAL = "#c3c8d0"
AMOUNT = "#5b4a8f"
INK = "#1c2430"
MUTED = "#5d6877"
RULE = "#d9dee5"
SHADE = "#f3f5f8"
PAPER = "#ffffff"
STARS = {1: COMPLAINT, 2: "#f0a66e", 3: NEUTRAL, 4: "#7fb2dc", 5: PRAISE}
FULL_POLARITY = 0.6
"""The mean polarity that gets the full colour."""


def tint(colour: str, strength: float, base: str = PAPER) -> str:
    """Return the colour that lies `strength`, from 0 to 1, of the way from `base` to `colour`."""
    start, end = np.array(to_rgb(base)), np.array(to_rgb(colour))
    return to_hex(tuple(start + (end - start) * min(max(strength, 0), 1)))


def polarity_colour(polarity: float) -> str:
    """Return orange for complaints, through grey, to blue for praise."""
    return tint(PRAISE if polarity > 0 else COMPLAINT, abs(polarity) / FULL_POLARITY, "#d5d7db")
