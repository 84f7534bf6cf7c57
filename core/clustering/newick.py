"""Trees as text for other programs."""

from collections.abc import Sequence

from ..dataset import Floats


def newick(tree: Floats, names: Sequence[str]) -> str:
    """Each leaf lies as far from a fork as the height at which that merge was made."""
    parts = {
        leaf: "'{}'".format(" ".join(n.split()).replace("'", "''")) for leaf, n in enumerate(names)
    }
    heights = [0.0] * len(names)
    for first, second, height, _ in tree.tolist():
        a, b = (f"{parts.pop(c)}:{height - heights[c]:.8g}" for c in (int(first), int(second)))
        parts[len(heights)] = f"({a},{b})"
        heights.append(height)
    return f"{parts[len(tree) * 2]};\n"
