"""An embedded text-reuse search index: build once, then find copied and edited passages.

Documents
    Where one document is expected (`query`, `compare`, each of `templates`), a `str` is its text
    and a `Path` is its file. Where a collection is expected (`build`, `add`, `query_many`, `rank`),
    a `str` is a path. A collection can also be a dict from ids to texts, or an iterable of paths
    and tuples. A tuple is `(id, text)` or `(id, text, metadata)`, and `query` and `compare` accept
    one too. Metadata values are strings or lists of strings.

    An iterable is consumed about a megabyte at a time, on the calling thread. If it raises an
    exception, no index is written or changed.

Options
    Keyword arguments have the meaning of the command's flags, which `plagindex COMMAND --help`
    documents. A single string is accepted for a list, and `None` selects the default.

    Searching: min_words, exclude_quotes, include_bibliography, exclude_bibliography,
        include_boilerplate, templates, exclude_sources, exclude_same, exclude_later,
        exclude_common, min_source_similarity (a percentage), max_also_in, group_threshold, own_ids,
        skip_same_id, decisions (paths or parsed JSON), scoring (a dict), semantic, model, method,
        settings (a dict of the values of --preset, --seed and --set).
    Ranking: kernel, normalised, sigma, order, embedding, top, per.
    Writing: memory (in bytes), grams, semantic, model, force, replace.
    Reading: encoding, input_format, globs, exclude_globs, follow_links, id_field, text_field,
        metadata (paths, or a dict from ids to fields), metadata_pattern.

Results
    A `Report` and its parts have the JSON fields as attributes, and an omitted field is `None` or
    empty. In addition, `report.text` is the document's text, `report.pages` has the start offset of
    each page, `report.cause` is the category of an unreadable document, `report.notices` has the
    messages of its `SearchWarning`s, and `passage.source_text` is the matched source text. Results
    can be compared and pickled. A pickle is valid for one release only, so store JSON instead.

    A lone surrogate counts as one character, and is stored as U+FFFD.

Exceptions
    Besides the subclasses of `Error`, functions raise `OSError` for a path that cannot be read or
    written, `FileExistsError` instead of overwriting a file, and `TypeError` or `ValueError` for an
    invalid argument.

Threads and processes
    Work runs without the GIL, on all cores or on `RAYON_NUM_THREADS`. Ctrl-C raises
    `KeyboardInterrupt` after the current documents, and an update is applied fully or not at all.
    Threads and forked processes can share an `Index`, which is pickled as its path. Each PDF is
    parsed in a subprocess of `sys.executable`, except in a frozen application.
"""

from plagindex._changes import Changes, SameText, Unreadable
from plagindex._errors import (
    BadIndexError,
    DuplicateIdError,
    Error,
    MetadataWarning,
    ModelError,
    NoDocumentsError,
    SearchWarning,
    UnknownIdError,
    UnreadableError,
    UnreadableWarning,
)
from plagindex._native import (
    VERSION,
    AlsoIn,
    Decision,
    Excluded,
    Flag,
    Group,
    GroupMembership,
    Index,
    Occurrence,
    Passage,
    Report,
    Source,
    Stretch,
    build,
    compare,
    extract,
    merge,
    rows,
    write,
)

__version__ = VERSION

__all__ = [
    "AlsoIn",
    "BadIndexError",
    "Changes",
    "Decision",
    "DuplicateIdError",
    "Error",
    "Excluded",
    "Flag",
    "Group",
    "GroupMembership",
    "Index",
    "MetadataWarning",
    "ModelError",
    "NoDocumentsError",
    "Occurrence",
    "Passage",
    "Report",
    "SameText",
    "SearchWarning",
    "Source",
    "Stretch",
    "UnknownIdError",
    "Unreadable",
    "UnreadableError",
    "UnreadableWarning",
    "build",
    "compare",
    "extract",
    "merge",
    "rows",
    "write",
]
