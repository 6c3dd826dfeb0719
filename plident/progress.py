"""What long work is doing, for whoever listens. The library itself prints nothing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str], None]

_listener: ContextVar[Listener] = ContextVar("listener", default=lambda _text: None)


def tell(text: str) -> None:
    """Say what is being done now."""
    _listener.get()(text)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send what is told inside this block to the listener."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def stage(name: str) -> Iterator[None]:
    """Put this name in front of what is told inside the block."""
    outer = _listener.get()
    outer(name)
    with listening(lambda text: outer(f"{name}, {text}")):
        yield
