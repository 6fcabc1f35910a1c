//! The flags that several commands share, and the library settings that they map to.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use plagindex::report::{Format, WriteOptions, Writer};
use plagindex::{DecisionFile, Document, Grams, Progress, QueryOptions, ReadOptions, Result};

use crate::method::Choosing;

#[derive(Clone, Copy, ValueEnum)]
pub enum GramsFlag {
    /// Normalized text, at word starts
    Words,
    /// Raw text, at every byte, for --method encoplot; the index is larger, and matching is
    /// sensitive to letter case, punctuation and look-alike letters
    Bytes,
}

impl From<GramsFlag> for Grams {
    fn from(flag: GramsFlag) -> Self {
        match flag {
            GramsFlag::Words => Self::Words,
            GramsFlag::Bytes => Self::Bytes,
        }
    }
}

#[derive(Args)]
pub struct Memory {
    /// The heap limit, such as 256M or 4GiB
    ///
    /// Units are powers of 1024, and the minimum is 16MiB. The limit does not affect the contents
    /// of the index, and does not include the memory-mapped file, whose pages the operating system
    /// can reclaim.
    ///
    /// Some allocations can exceed it. A document is processed whole, which takes about 6 times the
    /// size of its text, or 24 times with --grams bytes, plus what its parser needs; a document
    /// that does not fit is processed alone. The file names of one directory, the --metadata table,
    /// the model, warnings, and the lists of unreadable documents and of duplicate texts are held
    /// in memory. An open index takes one bit per KiB.
    #[arg(long = "memory", id = "memory", value_name = "SIZE", default_value = "1GiB", value_parser = parse_size)]
    pub bytes: u64,
}

fn parse_size(size: &str) -> Result<u64, parse_size::Error> {
    parse_size::Config::new().with_binary().parse_size(size)
}

#[derive(Args)]
pub struct ModelArgs {
    /// The embedding model: a Hugging Face id, or a directory with a local copy [default: the
    /// index's model, or sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2]
    #[arg(long, value_name = "NAME_OR_DIRECTORY")]
    pub model: Option<String>,
}

#[derive(Args)]
pub struct SemanticArgs {
    /// Also find paraphrases and translations; an index built with this is always searched with it
    #[arg(long)]
    pub semantic: bool,
    #[command(flatten)]
    pub model_args: ModelArgs,
}

#[derive(Args)]
pub struct Listing {
    /// Human-readable text, or one line of JSON per item
    #[arg(long, default_value = "text")]
    pub format: ListingFormat,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum ListingFormat {
    Text,
    Json,
}

#[derive(Args)]
#[command(next_help_heading = "Matches and exclusions")]
pub struct Searching {
    /// The minimum passage length; a verbatim run of this many words is always found [default: 20]
    ///
    /// Without this flag, two shorter kinds of match are also found: a mosaic of at least three
    /// verbatim sentences of 8 words or more, and a document of 8 to 19 words that matches as a
    /// whole. A lower value finds shorter exact matches, which must also have 24 characters; an
    /// edited passage needs the same score as before.
    #[arg(long, value_name = "N")]
    min_words: Option<u32>,
    /// Do not count text in quotation marks, or block quotations
    ///
    /// Straight, curly, low, angle and corner marks are recognized. A quotation must close before
    /// the next blank line, so an unmatched mark excludes nothing.
    #[arg(long)]
    exclude_quotes: bool,
    /// Do not count reference lists (the default)
    #[arg(long, overrides_with_all = ["include_bibliography", "exclude_bibliography"])]
    exclude_bibliography: bool,
    /// Count reference lists
    ///
    /// If --exclude-bibliography is also given, the last of the two flags applies.
    #[arg(long, overrides_with_all = ["include_bibliography", "exclude_bibliography"])]
    include_bibliography: bool,
    /// Count boilerplate, and running headers and footers
    ///
    /// Boilerplate is copyright and licence lines, publishers' notices, declarations of
    /// originality, title pages, affiliations, and statements on funding, conflicts of interest,
    /// data and ethics. A sentence needs a cue such as "all rights reserved", and nearly all its
    /// other words must be names or standard wording. Coverage is best for English, and includes
    /// German, French, Spanish, Portuguese, Italian, Dutch, Russian and Chinese.
    #[arg(long)]
    include_boilerplate: bool,
    /// Do not count the text of this file, such as an assignment (repeatable)
    ///
    /// Passages of 6 words or more are excluded, even if lightly edited. Answers between a
    /// template's questions still count.
    #[arg(long, value_name = "FILE")]
    template: Vec<PathBuf>,
    /// Do not count sources whose id matches (repeatable)
    ///
    /// The wildcard * also matches /. The same text can still match another source.
    #[arg(long, value_name = "GLOB")]
    exclude_source: Vec<String>,
    /// Do not count sources that share a value with the document in this metadata field
    /// (repeatable)
    ///
    /// Letter case and white space are ignored, and placeholders such as "unknown", "anonymous" and
    /// "n/a" match nothing. A document without the field takes it from its own index entry.
    ///
    /// A value can be a JSON array or a semicolon-separated list, and one common item is enough. If
    /// the field's name contains author, autor, auteur, creator, contributor, editor, writer,
    /// student or member, then "|", line breaks, "and", "&" and commas also separate names, and
    /// "Family, G." equals "G. Family".
    ///
    /// A wrong exclusion would hide a copy, so ambiguous values do not match. An initial does not
    /// match a given name. Commas and "and" separate only full names or identifiers such as s1043.
    /// "A B, C D" matches "A B" and "C D", but not "A B, E F"; use semicolons to avoid this.
    #[arg(long, value_name = "FIELD")]
    exclude_same: Vec<String>,
    /// Do not count sources whose "date" field is after the document's
    ///
    /// A date is a year (2024), a month (2024-03, 03/2024, March 2024) or a day (2024-03-25,
    /// 20240325, 25 Mar 2024, "March 25, 2024", 25.03.2024, 3/25/2024). A day can be followed by a
    /// time (14:05, 2:05 PM, T14:05:00) and a zone (Z, UTC, +01:00).
    ///
    /// Each date is an interval, and a source is later only if its whole interval is. The ambiguous
    /// 01/02/2024 covers 2 January to 1 February. A date in any other form, or with a two-digit
    /// year, is ignored. Both cases produce a message. Times without a zone are assumed to share
    /// one, and must differ by 14 hours from a time with a zone. In cross, a pair counts only for
    /// the later document.
    #[arg(long)]
    exclude_later: bool,
    /// Do not count text that more than N sources share
    #[arg(long, value_name = "N")]
    exclude_common: Option<u32>,
    /// Do not list sources or pairs below this similarity
    ///
    /// The document's similarity and --fail-at still include them, and the report says how many
    /// were omitted. A pair is listed if either document reaches the threshold. Excluded sources
    /// are filtered too, but a source with a dismissed passage is always listed.
    #[arg(long, value_name = "PERCENT", default_value_t = 0.0, value_parser = parse_percent)]
    min_source_similarity: f64,
    /// The maximum number of other sources that a passage lists
    #[arg(long, value_name = "N", default_value_t = QueryOptions::default().max_also_in)]
    max_also_in: u32,
    /// For cross and --among: report text that more than N documents share as one group, not as
    /// pairs
    ///
    /// With a threshold of N or more, N documents that share a passage produce about N^2 / 2 pairs.
    #[arg(long, value_name = "N", default_value_t = QueryOptions::default().group_threshold)]
    group_threshold: u32,
    /// Apply the decisions saved from an HTML report: a file, or a directory of .json files
    /// (repeatable)
    ///
    /// A file applies to a document with the same text and the same id. If one id is empty or is a
    /// suffix of the other's path, it applies with a warning. For a renamed document, edit
    /// "document" in the file. Several files for one document are combined. A decision about a
    /// source that no longer matches produces a warning.
    ///
    /// A match that loses at least half of its words, and keeps fewer than --min-words, is
    /// dismissed entirely. The remaining sentences of a mosaic still count, as does a mosaic inside
    /// a dismissed source's passage. A group's passage still counts when its source is dismissed,
    /// so dismiss the passage instead. A dismissed source still counts towards --exclude-common. In
    /// cross, a decision affects only its own document.
    #[arg(long, value_name = "FILE")]
    decisions: Vec<PathBuf>,
    #[command(flatten)]
    semantic_args: SemanticArgs,
    #[command(flatten)]
    choosing: Choosing,
}

impl Searching {
    /// The decision files, which are no documents. The rest of their directories may be.
    pub fn list_decision_files(&self) -> Result<Vec<PathBuf>> {
        let files = self.decisions.iter().map(|path| DecisionFile::list_files(path));
        Ok(files.collect::<Result<Vec<_>>>()?.concat())
    }

    /// The files that these flags read.
    pub fn iter_inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.template.iter().chain(&self.decisions)
    }

    pub fn options(&self, reading: &ReadOptions, progress: &Progress) -> Result<QueryOptions> {
        let read = |path| Document::read_template(path, reading).map(|template| template.text);
        let decisions = self.decisions.iter().map(DecisionFile::read_all);
        Ok(QueryOptions {
            method: self.choosing.method()?,
            semantic: self.semantic_args.semantic,
            model: self.semantic_args.model_args.model.clone(),
            min_words: self.min_words.unwrap_or(QueryOptions::default().min_words),
            strict_min_words: self.min_words.is_some(),
            exclude_quotes: self.exclude_quotes,
            exclude_bibliography: !self.include_bibliography,
            exclude_boilerplate: !self.include_boilerplate,
            templates: self.template.iter().map(read).collect::<Result<_>>()?,
            exclude_sources: self.exclude_source.clone(),
            exclude_same: self.exclude_same.clone(),
            exclude_later: self.exclude_later,
            exclude_common: self.exclude_common,
            min_source_similarity: self.min_source_similarity,
            max_also_in: self.max_also_in,
            group_threshold: self.group_threshold,
            decisions: decisions.collect::<Result<Vec<_>>>()?.concat(),
            scoring: self.choosing.read_scoring()?,
            progress: progress.clone(),
            ..QueryOptions::default()
        })
    }
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Reporting {
    /// The output format
    #[arg(long, default_value = "text")]
    pub format: FormatFlag,
    /// The output file, or a directory for pan and for html of several documents; - is standard
    /// output
    ///
    /// Only an earlier output of the same format, or an empty file that is not an input, is
    /// overwritten. A file is written under a temporary name and then renamed, so a failed run
    /// preserves the earlier output. Pipes and devices are written directly.
    ///
    /// An output directory cannot be an input directory. Its other files are preserved, and links
    /// in it are not followed. An HTML report is named after the document's id, with "_" for
    /// characters that a file system can reject. Names that collide, also by letter case or Unicode
    /// normalization, get the suffixes ~2, ~3 and so on.
    ///
    /// On Unix, an output is no more readable than its inputs. With umask 022, a new file has mode
    /// 0644 if everyone can read all inputs, 0640 if only its group can, and otherwise 0600. A
    /// replaced file keeps its mode under the same restriction, or becomes owner-only if its ACL
    /// would change. In a directory, each report depends on its own inputs, and the overview on
    /// all. A new directory is restricted too, and has mode 0700 until the run completes; an
    /// existing one keeps its mode.
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// Omit source ids, source metadata, and source text that the document does not contain
    ///
    /// Sources are named "Source 1", "Source 2" and so on, consistently within a run, except that
    /// each HTML report starts at 1. Source excerpts have only the shared words, in the document's
    /// spelling. Offsets, lines, pages and plots still refer to the real source. For an unreadable
    /// source of compare, only the cause is given.
    ///
    /// Checked documents keep their ids and text, and their metadata unless they are in a cluster
    /// of cross. So with cross and --among, give an author only their own HTML report: the
    /// overview, the group pages, the other formats and standard error name the other documents.
    #[arg(long)]
    anonymous_sources: bool,
    /// Exit with status 1 if a document's similarity, after exclusions, reaches this percentage
    ///
    /// Otherwise the status is 3 if a document was unreadable or too short, or if a closed pipe
    /// ended the run.
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent)]
    pub fail_at: Option<f64>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum FormatFlag {
    Text,
    Json,
    Csv,
    Pan,
    Html,
}

fn parse_percent(percent: &str) -> Result<f64, &'static str> {
    let number = percent.trim_end_matches('%').parse().ok();
    number.filter(|number| (0.0..=100.0).contains(number)).ok_or("not a number from 0 to 100")
}

impl Reporting {
    /// `inputs` are all that the run reads; `batch` says that there may be several reports.
    pub fn writer<'a>(
        &self,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
        batch: bool,
    ) -> Result<Writer> {
        self.create_writer(inputs, batch, false)
    }

    /// With `groups`, the output lists passage groups instead of documents.
    pub fn create_writer<'a>(
        &self,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
        batch: bool,
        groups: bool,
    ) -> Result<Writer> {
        let format = match self.format {
            FormatFlag::Text => Format::Text,
            FormatFlag::Json => Format::Json,
            FormatFlag::Csv => Format::Csv,
            FormatFlag::Pan => Format::Pan,
            FormatFlag::Html => Format::Html,
        };
        let options = WriteOptions {
            format,
            colour: false,
            anonymous_sources: self.anonymous_sources,
            groups,
            inputs: inputs.into_iter().cloned().collect(),
        };
        match self.output.as_deref().filter(|&path| path != Path::new("-")) {
            Some(path) => Writer::to_path(path, options, batch),
            None => {
                let stdout = std::io::stdout();
                let colour = anstream::AutoStream::choice(&stdout) != anstream::ColorChoice::Never;
                Writer::to_stream(stdout, WriteOptions { colour, ..options })
            }
        }
    }
}
