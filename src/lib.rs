//! An embedded text-reuse search index. Build an index of a collection once, then check documents
//! against it for copied and edited passages.
//!
//! # Build, open, query
//!
//! ```
//! use plagindex::{BuildOptions, Index, Kind};
//!
//! # let directory = tempfile::tempdir()?;
//! # let path = directory.path().join("course.plx");
//! let tides = "Twice a day the sea climbs the estuary and covers the marsh, and twice a day it \
//!              drains away again through creeks that no map has ever managed to hold still.";
//! let bees = "A colony decides where to move by dancing.";
//! plagindex::build(&path, [("tides", tides), ("bees", bees)], &BuildOptions::default())?;
//!
//! let index = Index::open(&path)?;
//! let essay = format!("My essay is about the coast. {tides}");
//! let report = index.query(&essay)?;
//!
//! let source = &report.sources[0];
//! assert_eq!(source.id, "tides");
//! assert_eq!(source.passages[0].kind, Kind::Verbatim);
//! assert_eq!(source.passages[0].offset, 29);
//! assert!(report.similarity > Some(0.8));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Offsets count Unicode scalar values. An [`Index`] is `Send` and `Sync`, and work on many
//! documents runs on the current [rayon](https://docs.rs/rayon) pool.
//!
//! # Files, batches and reports
//!
//! [`Inputs`] finds the documents in files, directories and archives. Every function that accepts
//! documents also accepts [`Document`]s and (id, text) pairs.
//!
//! ```
//! use plagindex::report::{Format, WriteOptions, Writer};
//! use plagindex::{BuildOptions, Index, Inputs, QueryOptions, ReadOptions};
//!
//! let files = |path| Inputs::new(&[path], &ReadOptions::default());
//! let (index, changes) = Index::temporary(files("samples/sources")?, &BuildOptions::default())?;
//! assert!(changes.unreadable.is_empty());
//!
//! let options = QueryOptions { exclude_quotes: true, ..QueryOptions::default() };
//! let format = WriteOptions { format: Format::Json, ..WriteOptions::default() };
//! let mut writer = Writer::to_stream(std::io::stdout(), format)?;
//! index.query_each(files("samples/essay.txt")?, &options, |report| writer.write(&report))?;
//! writer.finish()?;
//! # Ok::<(), plagindex::Error>(())
//! ```
//!
//! [`add`], [`remove`] and [`merge`] keep an index up to date, [`Index::cross`] checks a collection
//! against itself, and [`compare`] needs no index.
//!
//! # Reference
//!
//! | Topic | Documented on |
//! |---|---|
//! | JSON fields and CSV columns | [`Report`], [`Group`], [`report::Row`] |
//! | HTML reports and decision files | [`report::html`], [`Record`], [`DecisionFile`] |
//! | File selection and text extraction | [`Inputs`], [`Document`], [`HiddenText`], [`RegionKind`] |
//! | The methods of the two papers | [`Method`], [`EncoplotOptions`], [`FastDocodeOptions`] |
//!
//! # Features
//!
//! All features are enabled by default. A program that already has its texts can set
//! `default-features = false`. A file whose feature is disabled is [`Cause::Unsupported`].
//!
//! | Feature | Provides |
//! |---|---|
//! | `cli` | The binary |
//! | `eval` | Scoring of PAN XML |
//! | `semantic` | The embedding model, which finds paraphrases and translations |
//! | `archives` | ZIP, gzip, Zstandard, bzip2 and xz |
//! | `email` | E-mail messages and mbox files |
//! | `html` | HTML |
//! | `markup` | Markdown, XML and Jupyter notebooks |
//! | `office` | Word, PowerPoint, OpenDocument and EPUB |
//! | `parquet` | Parquet |
//! | `pdf` | PDF |

#![warn(missing_docs)]
#![deny(unsafe_code)]

mod alignment;
mod analysis;
mod api;
mod baselines;
mod collector;
mod embedding;
mod error;
#[cfg(feature = "eval")]
pub mod eval;
mod extract;
mod format;
mod index;
mod metadata;
pub mod report;
mod retrieval;
mod search;
mod work;

pub use alignment::merge::encoplot;
pub use alignment::semantic::SemanticParameters;
pub use alignment::{AlignmentParameters, Kind};
pub use analysis::{Grams, MAX_TEXT_BYTES, Region, RegionKind};
pub use api::compare::{compare, compare_documents, compare_files};
pub use api::cross::cross_shards;
pub use baselines::kernel::{Embedding, Kernel};
pub use baselines::ranking::{KernelValue, Per, RankOptions};
pub use collector::cross::Cross;
pub use collector::matches::Matches;
pub use collector::notice::Notice;
pub use collector::record::Record;
pub use collector::results::{
    AlsoIn, Excluded, Exclusion, Flag, FlagKind, Group, GroupMembership, Occurrence, Passage,
    Report, Source, Status, Stretch,
};
pub use collector::review::counted_matches::CountedMatches;
pub use collector::review::decisions::{Decision, DecisionFile, hash_text};
pub use embedding::DEFAULT_MODEL;
pub use error::{Cause, Error, Parameter, Result, Unreadable};
pub use extract::{
    Document, HiddenText, Input, InputFile, Inputs, IntoDocument, MetadataRules, MetadataTable,
    MetadataUsage, ReadAccess, ReadOptions, serve_worker,
};
pub use index::{
    BuildOptions, Changes, Index, Info, Listing, SameText, Sizes, UpdateOptions, add, build,
    fingerprint, merge, remove,
};
pub use retrieval::ngram::frequencies::Frequencies;
pub use retrieval::parameters::RetrievalParameters;
pub use search::cross::results::CrossResults;
pub use search::method::Method;
pub use search::method::encoplot::EncoplotOptions;
pub use search::method::fastdocode::{FastDocodeOptions, SortStrategy};
pub use search::options::{QueryOptions, ScoringParameters};
pub use search::shards::ShardSearch;
pub use work::{Preparation, PreparationStep, Progress};

/// Compiles and runs the guide's Rust example.
#[cfg(doctest)]
#[doc = include_str!("../docs/guide.md")]
struct GuideExample;

/// The inner stages, for `benches/` and `tests/`. They are not part of the API and change freely.
#[doc(hidden)]
pub mod stages {
    pub use crate::alignment::lexical::{LexicalAligner, SearchHints};
    pub use crate::alignment::merge::merge;
    pub use crate::analysis::{GramArray, Words, key};
    pub use crate::retrieval::query::AnalyzedQuery;
}
