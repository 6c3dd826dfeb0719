"""Limits of size. The methods stay within them, and the checker refuses what is past them."""

MAX_ALTERNATIVES = 5_000
MAX_COMPONENTS = 1_000
MAX_WORTHS = 500_000
MAX_DIGITS = 900  # of one component's common denominator
MAX_TOTAL_DIGITS = 25_000_000
MAX_BYTES = 64_000_000


def size_problem(m: int, k: int) -> str | None:
    """Why a mixture of this size is refused, or None."""
    if m < 2:
        return f"A ranking needs at least 2 alternatives, and there is {m}. Add the others."
    if m > MAX_ALTERNATIVES or k > MAX_COMPONENTS or m * k > MAX_WORTHS:
        return (
            f"{k:,} components of {m:,} alternatives is past the limit of {MAX_COMPONENTS:,} "
            f"components, {MAX_ALTERNATIVES:,} alternatives and {MAX_WORTHS:,} worths in all. "
            "Keep the most important ones."
        )
    return None
