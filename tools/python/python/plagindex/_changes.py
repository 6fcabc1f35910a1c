"""The result of writing to an index."""

import warnings
from dataclasses import dataclass, field
from typing import Any

from plagindex._errors import UnreadableWarning


@dataclass(frozen=True)
class Unreadable:
    """A document that has no usable text."""

    id: str
    origin: str
    cause: str
    reason: str
    parameter: str | None = None
    """The keyword argument that can make it readable."""


@dataclass(frozen=True)
class SameText:
    """Documents that were added or `removed`, whose text is identical to that of `others`."""

    ids: list[str]
    removed: bool
    others: list[str]


@dataclass(frozen=True)
class Changes:
    """The result of writing to an index."""

    added: int = 0
    """The documents that were written, replacements included."""
    removed: int = 0
    """The documents that were removed or replaced."""
    unchanged: int = 0
    """The documents that the index already contained."""
    unreadable: list[Unreadable] = field(default_factory=list)
    """The documents that were not indexed."""
    warnings: list[str] = field(default_factory=list)
    """Problems with documents that were still indexed."""
    same_text: list[SameText] = field(default_factory=list)
    """The added or removed texts that the index also contains under other ids."""


def from_fields(fields: dict[str, Any]) -> Changes:
    """The library's value, as the native module hands it over."""
    fields["unreadable"] = [Unreadable(**document) for document in fields["unreadable"]]
    fields["same_text"] = [SameText(**text) for text in fields["same_text"]]
    return Changes(**fields)


def warn(changes: Changes, stacklevel: int) -> None:
    """A source that is silently missing would hide every copy of it."""
    if changes.unreadable:
        first = changes.unreadable[0]
        message = (
            f"left out {len(changes.unreadable)} unreadable document(s), listed in the result's"
            f" .unreadable; the first is {first.origin}: {first.reason}"
        )
        warnings.warn(message, UnreadableWarning, stacklevel=stacklevel)
