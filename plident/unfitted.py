"""The error of an estimator that is used too early. Importing this may import scikit-learn."""

from plident.errors import PlidentError

try:
    from sklearn.exceptions import NotFittedError as _Base
except ImportError:

    class _Base(ValueError, AttributeError):  # type: ignore[no-redef]
        """As scikit-learn's is."""


class NotFittedError(PlidentError, _Base):  # type: ignore[misc]
    """The estimator was used before `fit`."""
