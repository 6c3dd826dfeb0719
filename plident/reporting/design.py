"""A design in words."""

from plident.certificate.design import Drawn
from plident.certificate.format import Certificate
from plident.model.design import Design
from plident.model.numbers import listing
from plident.reporting.terms import Terms


def design_in(certificate: Certificate) -> Design:
    return Design(len(certificate.mixture.alternatives), certificate.design)


def ballots_in(certificate: Certificate, given: Design | None = None) -> str:
    """The name of its design, or of the one given, of which it keeps only the longest ballots."""
    if certificate.mixture.lengths is not None:
        return "the observed ballots and their lengths"
    return design_name(given or design_in(certificate))


def design_name(design: Design) -> str:
    """Such as "top-3 ballots", or "pairs, 3 from each voter"."""
    shapes = {(len(task.offered), task.top) for task in design.kinds}
    if isinstance(design.stated, Drawn):
        name = task_name(*shapes.pop(), design.m)
        return name if design.repeats == 1 else f"{name}, {design.repeats:,} from each voter"
    if len(shapes) == 1 and design.is_exact:
        name = f"the observed {task_name(*shapes.pop(), design.m)}"
    else:
        name = "the observed ballots"
    return name if design.repeats == 1 else f"{name}, up to {design.repeats:,} from each voter"


def task_name(size: int, top: int, m: int) -> str:
    """What one kind of task is called, in the plural."""
    if size == m:
        return "full rankings" if top == m - 1 else f"top-{top} ballots"
    if size == 2:
        return "pairs"
    if top == size - 1:
        return f"rankings of {size}"
    return f"best-of-{size} choices" if top == 1 else f"top-{top}-of-{size} ballots"


def assumptions(design: Design, terms: Terms | None = None) -> list[str]:
    """What a verdict takes for granted, beyond the model. `terms` is the mixture judged."""
    sentences = []
    if design.repeats > 1:
        sentences.append("One voter's answers share a bloc, and are independent given that bloc.")
    if isinstance(design.stated, Drawn) and design.stated.offer < design.m:
        sentences.append("Every such set is on offer to some voters, whatever their bloc.")
    elif terms is not None and terms.lengths is not None:
        sentences.append(
            "Given the bloc, a ballot's length says nothing of its ranking. Within a class of "
            "lengths, its length and ties say nothing of the bloc."
        )
    elif design.questionnaire_count > 1:
        sentences.append(
            "A ballot's offer, length and ties depend on neither the voter's bloc nor the ranking."
        )
    if terms is not None and terms.covariates:
        tie = "depend on them only through the bloc" if terms.lengths else "do not depend on them"
        sentences.append(
            f"Not checked: that the covariates ({listing(terms.covariates)}) and a constant have "
            f"full rank, and that a ballot's offer, length and ties {tie}."
        )
    return sentences


def support(design: Design, terms: Terms | None = None) -> list[str]:
    """What stands behind a verdict. `terms` is the mixture that was judged."""
    if terms is None or not terms.has_terms:
        return _longest(design)
    return [*_longest(design), "The step to this model is proved here, not peer reviewed."]


def _longest(design: Design) -> list[str]:
    """How many voters cast the longest of mixed ballots."""
    if isinstance(design.stated, Drawn) or design.repeats > 1 or not design.places:
        return []
    voters = design.voters()
    shape = design.m, design.places
    longest = [n for (task,), n in voters.items() if (len(task.offered), task.top) == shape]
    if sum(longest) == sum(voters.values()):
        return []
    is_full = design.places == design.m - 1
    shown = "rank every alternative" if is_full else f"show the top {design.places}"
    return [f"The longest ballots say most: {sum(longest):,} of {sum(voters.values()):,} {shown}."]
