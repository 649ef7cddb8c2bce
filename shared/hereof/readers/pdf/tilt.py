"""How crookedly a page went through the scanner. Strikes and rows are only found when level."""

from itertools import pairwise

from PIL import Image

# In degrees.
_ANGLES = sorted((step / 5 for step in range(-15, 16)), key=abs)
_LONGEST_SIDE = 700


def tilt(ink: Image.Image) -> float:
    """The turn that sets the lines level: it best parts rows of ink from rows of paper."""
    small = ink.reduce(max(ink.size) // _LONGEST_SIDE or 1)

    def contrast(angle: float) -> int:
        turned = small.rotate(angle)
        rows = turned.resize((1, small.height), Image.Resampling.BOX).tobytes()
        return sum((below - above) ** 2 for above, below in pairwise(rows))

    best = max(_ANGLES, key=contrast)
    return best if contrast(best) > 1.2 * contrast(0) else 0.0
