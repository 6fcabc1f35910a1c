"""The exceptions and warnings of the package."""

import warnings


class Error(Exception):
    """The base of this package's exceptions."""


class BadIndexError(Error):
    """The file is corrupt, truncated, of a newer format, or not an index."""


class DuplicateIdError(Error, ValueError):
    """Two documents have the same id, or `add` needs `replace=True`."""


class ModelError(Error):
    """The embedding model cannot be loaded, or is not the one that the index was built with."""


class NoDocumentsError(Error, ValueError):
    """There is nothing to index."""


class UnknownIdError(Error, KeyError):
    """The index has no document with this id."""

    # KeyError would show the message in quotes.
    __str__ = Error.__str__


class UnreadableError(Error):
    """A template, or the file given to `extract`, has no usable text."""


class UnreadableWarning(UserWarning):
    """Some documents were unreadable, and were not indexed."""


class MetadataWarning(UserWarning):
    """A metadata row or pattern matched no document, or a row matched several."""


class SearchWarning(UserWarning):
    """The options of a search may not do what was intended."""


def warn_notices(notices: list[str], stacklevel: int) -> None:
    for notice in notices:
        warnings.warn(notice, SearchWarning, stacklevel=stacklevel)
