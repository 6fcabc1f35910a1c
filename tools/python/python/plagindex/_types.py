"""The types of arguments and of plain results."""

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict

if TYPE_CHECKING:
    from plagindex._native import MetadataRules

StrPath: TypeAlias = str | os.PathLike[str]
Fields: TypeAlias = Mapping[str, str | list[str] | tuple[str, ...]]
Pair: TypeAlias = tuple[str, str] | tuple[str, str, Fields | None]

Document: TypeAlias = str | os.PathLike[str] | Pair
"""One document, where a string is its text."""

Documents: TypeAlias = StrPath | Iterable[StrPath | Pair] | Mapping[str, str]
"""A collection, where a string is a path."""

Strings: TypeAlias = str | Iterable[str]
Exclusion: TypeAlias = Literal[
    "quote",
    "bibliography",
    "template",
    "source",
    "same_field",
    "common",
    "header_footer",
    "boilerplate",
    "low_complexity",
    "later",
    "reviewer",
]

DecisionFile: TypeAlias = StrPath | dict[str, Any]
"""A decision file, a directory of them, or the parsed JSON of one."""


class ReadOptions(TypedDict, total=False):
    encoding: str | None
    input_format: str | None
    globs: Strings | None
    exclude_globs: Strings | None
    follow_links: bool | None
    id_field: str | None
    text_field: Strings | None
    metadata: "StrPath | Iterable[StrPath] | Mapping[str, Fields] | MetadataRules | None"
    metadata_pattern: Strings | None


class MemoryOption(TypedDict, total=False):
    memory: int | None


class AddOptions(ReadOptions, MemoryOption, total=False):
    model: StrPath | None


class BuildOptions(AddOptions, total=False):
    grams: Literal["words", "bytes"] | None
    semantic: bool | None


class QueryOptions(ReadOptions, total=False):
    method: Literal["adaptive", "encoplot", "fastdocode"] | None
    settings: dict[str, str | float] | None
    semantic: bool | None
    model: StrPath | None
    min_words: int | None
    exclude_quotes: bool | None
    exclude_bibliography: bool | None
    include_bibliography: bool | None
    include_boilerplate: bool | None
    templates: StrPath | Iterable[StrPath] | None
    exclude_sources: Strings | None
    exclude_same: Strings | None
    exclude_later: bool | None
    exclude_common: int | None
    min_source_similarity: float | None
    max_also_in: int | None
    group_threshold: int | None
    decisions: DecisionFile | Iterable[DecisionFile] | None
    own_ids: Strings | None
    skip_same_id: bool | None
    scoring: Mapping[str, Mapping[str, float]] | None


class RankOptions(ReadOptions, total=False):
    kernel: Literal["linear", "rbf", "minkowski", "canberra"] | None
    normalised: bool | None
    sigma: float | None
    order: float | None
    embedding: Literal["presence", "count", "frequency"] | None
    top: int | None
    per: Literal["document", "source"] | None


class KernelValue(TypedDict):
    document: str
    source: str
    value: float


class Listing(TypedDict):
    id: str
    length: int
    pages: int
    metadata: dict[str, str]


class ModelInfo(TypedDict, total=False):
    model: str
    model_hash: str


class Info(ModelInfo):
    format_version: int
    grams: Literal["words", "bytes"]
    documents: int
    text_bytes: int
    ngrams: int
    segments: int
    fingerprint: str
    bytes: int
    sizes: dict[str, int]
