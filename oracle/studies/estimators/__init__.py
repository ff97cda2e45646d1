"""The scikit-learn face: an estimator, and constructed classifiers as scikit-learn's own naive Bayes models."""

from oracle.base.errors import MissingExtraError

try:
    import sklearn  # noqa: F401 (every module here needs it, so its absence is reported once)
except ImportError as missing:
    raise MissingExtraError("sklearn") from missing
