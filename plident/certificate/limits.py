"""Limits of size. The methods stay within them, and the checker refuses what is past them."""

TIME_LIMIT = 60.0  # seconds to look for a proof, by default

MAX_ALTERNATIVES = 5_000
MAX_COMPONENTS = 1_000
MAX_WORTHS = 500_000
MAX_DIGITS = 900  # of one component's common denominator
MAX_TOTAL_DIGITS = 25_000_000
MAX_BYTES = 64_000_000
MAX_REPEATS = 10_000  # tasks of one voter
MAX_DESIGN_ENTRIES = 2_000_000  # alternatives in the listed tasks, and tasks in the questionnaires

MAX_UNKNOWNS = 2_000  # k·m, in a Jacobian at a mixture
MAX_TANGENCY_UNKNOWNS = 5_040  # k·m, in the tangency test of an (m, k) alone
MAX_TANGENCY_EVENTS = 6_000  # outcomes in that test
MAX_HESSIAN_WORK = 10**8  # outcomes × m², in that test
MAX_EVENT_WORK = 4_000_000  # components × the alternatives on offer, over some events
MAX_STACK_WORK = 5_000_000  # entries of the matrices behind a Kruskal rank across tasks
MAX_PIECES_WORK = 10**11  # of all the pieces of a proof, in the units of MAX_SPAN_WORK
MAX_JOINED = 2_000  # listed questionnaires behind one use of Kruskal's theorem
MAX_SUBSETS = 250_000  # of columns, for one Kruskal rank
MAX_FACTOR_WORK = 10_000_000  # places × rankings × components, in one factor matrix
MAX_SEPARATED = 64  # components that get separating functions
MAX_CHAINS = 6  # of resultants, for one ratio
MAX_ROOTS = 40  # of one ratio, and partial points at one time
MAX_COEFFICIENT_DIGITS = 4_000  # of a quartic
MAX_ELIMINATION_COST = 1_000_000
MAX_WORDS = 720  # equations of a continuum or an enclosure
MAX_NUMERATOR_TERMS = 1_000_000  # words × monomials, to bound a dimension
MAX_NUMERATOR_DEGREE = 100
MAX_EXACT_WORK = 50_000_000  # words × places × digits, to compare two distributions
MAX_NEAR_RIVAL_WORK = 250_000  # answers × components × alternatives on offer, for its deviance
MAX_TRANSPORT_WORK = 1_000_000  # k²·m, for its distance
MAX_BITS = 16_384  # of ball arithmetic
MAX_ENCLOSURE_COST = 4 * 10**9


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


def chain_cost(digits: int, resultants: int) -> int:
    """The cost of a chain of resultants of quartics: a few microseconds a unit."""
    return digits * (1, 10, 400)[resultants]


def enclosure_cost(components: int, groups: int, places: int, digits: int) -> int:
    """The cost of Krawczyk's test, to evaluate the Jacobian and to invert it."""
    unknowns = components * groups
    return digits * (200 * unknowns * components * (places + groups) + unknowns**3)
