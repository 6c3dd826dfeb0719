"""Notes that need more than printing. Each is a string, and its class says what it is for."""


class Doubt(str):
    """Something in the input that was not used. It is a warning of its own."""


class Shrunk(str):
    """Components were dropped or merged, so the answer is about a smaller mixture."""


class ZerosReplaced(str):
    """Printed zeros became small positive numbers, and the answer is about those."""


class OnBoundary(str):
    """A fit stopped at small positive numbers that stand for 0, and the answer is about those."""


class Skipped(str):
    """A step was left out, because it would have outlasted the time limit."""


class Unanswered(str):
    """The rows are sets on offer, in an order that means nothing."""
