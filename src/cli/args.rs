//! The commands. Help, the man page and completions all come from here and from `flags`.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use crate::eval::Eval;
use crate::flags::{GramsFlag, Listing, Memory, ModelArgs, Reporting, Searching, SemanticArgs};
use crate::input_args::InputArgs;
use crate::rank::Rank;

const EXIT_STATUS: &str = "Exit status: 0 success, with or without matches; 1 a document reached \
                           --fail-at; 2 error; 3 some documents were unreadable or, with \
                           --fail-at, too short to check; 130 interrupted.";

/// Find copied and edited passages: index a collection once, then check documents against it
#[derive(Parser)]
#[command(name = "plagindex", version, after_help = EXIT_STATUS, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// The number of worker threads, which does not affect results [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    pub threads: Option<u16>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Index a collection in one file
    ///
    /// The index contains the full text of its documents. On Unix it is no more readable than its
    /// inputs: with umask 022, its mode is 0644 if everyone can read all inputs, 0640 if only the
    /// index's group can, and otherwise 0600. --force and add restrict the mode of an existing
    /// index in the same way.
    ///
    /// Within one release, the same documents in the same order produce the same bytes on any
    /// machine. Scratch files of up to about the size of the index are kept in the output
    /// directory.
    ///
    /// A failure or Ctrl-C leaves the previous index and no temporary file. After SIGKILL or a
    /// power failure, a .plagindex-*.staged file can remain. Outside Linux's local file systems,
    /// that can also happen after Ctrl-C while reading a pipe. The next command that writes a whole
    /// index in that directory deletes it.
    ///
    /// Of two concurrent builds to a new path, the later one fails, or with --force replaces the
    /// first.
    Build(Build),
    /// Check documents against an index
    ///
    /// An indexed document with the same text is a full match, even if it has the same id. An index
    /// entry is skipped only with --self or --skip-same-id, or if INDEX is a directory that
    /// contains the checked file itself. The report lists the skipped entries.
    Query(Query),
    /// Check one document against one source, or a list of pairs, without an index
    Compare(Compare),
    /// Find the documents of a collection that share passages
    ///
    /// Two documents that share passages are a pair, which is listed under one of them. A passage
    /// that more than --group-threshold documents share is a group, and forms no pairs. So is a
    /// passage that consists only of phrases that are common in the collection. Members of a group
    /// that also share other text are a pair too. A cluster is a set of documents that pairs and
    /// groups connect.
    ///
    /// The source of a member's passage is another member, which represents the group and need not
    /// be the origin of the text. Text, JSON and CSV list that passage only under the group's first
    /// document; the other members have their similarity and their group numbers.
    ///
    /// Excluded text is not aligned, so no excluded passages are listed.
    /// similarity_without_exclusions counts an excluded passage if other documents contain all of
    /// its n-grams.
    ///
    /// Ids and group occurrences are held in memory, and pairs in the temporary directory. The
    /// members of one group are aligned together, which takes about ten times the passage's size
    /// for each. Copies that differ in a third of their words take several searches to group.
    Cross(Cross),
    /// Print the kernel values between documents and an index's sources
    ///
    /// The columns are document, source and value, with six decimals. CSV is UTF-8 without a byte
    /// order mark, and JSON has one object per line. Ties are ordered by id.
    ///
    /// The values are exact for the index's n-grams; those of --grams bytes are the ENCOPLOT
    /// paper's. A document without n-grams is the zero vector, and its linear kernel is 0.
    /// Documents are processed in batches of 16 MiB.
    Rank(Rank),
    /// Print the offsets of the 16-byte n-grams that two files share
    Encoplot(Encoplot),
    /// Add documents to an index
    ///
    /// The update is atomic. A document whose id, text, pages and metadata are already in the index
    /// is skipped. Any other document with an existing id is an error without --replace. If a
    /// document is unreadable, the others are added and the exit status is 3. A message names other
    /// ids that have the same text.
    ///
    /// New documents are appended as a segment, and the newest segments are merged so that each is
    /// at least 8 times as large as the next. Once superseded segments would fill a third of the
    /// file, the whole file is rewritten. The average cost is therefore proportional to the new
    /// documents, with a minimum of a few hundred KB of writes. Readers ignore an incomplete
    /// append, and the next add or remove deletes it.
    ///
    /// Writers lock the file, and a writer that has to wait prints a message. Readers need no lock.
    Add(Add),
    /// Remove documents and their text from an index
    ///
    /// An unknown id is an error, and changes nothing. The file is rewritten atomically, which
    /// needs free space for a copy, so pass all ids in one call. The result is identical to an
    /// index built from the remaining documents in their order. A message names other ids that have
    /// the same text.
    ///
    /// A rewrite preserves the file's mode and symbolic links to it, its owner and group where the
    /// system allows, and on Linux its ACL. If the group changes, it gets only the permissions of
    /// other users.
    Remove(Remove),
    /// Merge several indexes into one
    ///
    /// A document that is identical in two inputs is stored once. Different documents with one id
    /// are an error, as are inputs with different --grams. The output cannot be an input. Merging a
    /// single index writes a copy without its superseded segments.
    Merge(Merge),
    /// Print the ids of an index's documents
    ///
    /// With --format json, each line has the fields id, length, pages and metadata.
    List(Inspect),
    /// Print the text of an indexed document
    ///
    /// A file or a pipe receives the exact text. On a terminal, control characters are escaped.
    Show(Show),
    /// Print an index's settings, counts, sizes and fingerprint
    ///
    /// With --format json, the fields are format_version, grams, documents, text_bytes, ngrams,
    /// segments, fingerprint, bytes and sizes, and for an index with embeddings also model and
    /// model_hash. Superseded segments are counted as "outside segments".
    ///
    /// The fingerprint is a hash of the settings, ids, texts, pages and metadata. It does not cover
    /// regions, and does not depend on how the index was assembled. It is not a cryptographic
    /// signature.
    Info(Inspect),
    /// Check every byte of an index
    ///
    /// Verifies all checksums, then recomputes the n-grams and compares them, which takes about as
    /// long as a build. Regions are only checked to be well-formed. On success, the fingerprint is
    /// printed.
    Verify {
        /// The index file
        index: PathBuf,
    },
    /// Print a document's extracted text, which offsets refer to
    ///
    /// A file or a pipe receives the exact text. On a terminal, control characters are escaped. A
    /// line with a form feed separates documents. With --format json, each line has id, text and
    /// the metadata fields, and is valid input for build.
    Extract(Extract),
    /// Parse one PDF for the process that started this one
    #[command(hide = true)]
    ExtractWorker,
    /// Score detections against labelled cases, both in PAN XML
    ///
    /// Precision is the fraction of detected characters that are in cases, and recall is the
    /// fraction of case characters that are detected. A detection must overlap a case in both
    /// documents. Granularity is the mean number of detections of a detected case. Plagdet is the
    /// harmonic mean of precision and recall, divided by log2(1 + granularity).
    ///
    /// The row of each kind covers its cases, and the detections in the pairs that have such a
    /// case. The kind is "translated", or the value of the obfuscation or type attribute.
    ///
    /// The document table has the FastDocode paper's precision, recall, F-measure and accuracy. A
    /// pair of documents is "named" if it has a detection.
    Eval(Eval),
    /// Print the default scoring parameters as JSON
    Scoring,
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    Man,
}

#[derive(Args)]
pub struct Build {
    /// Files or directories; - is standard input
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// The index file to write, by convention *.plx
    ///
    /// An input, or a file that is not an index, is never overwritten.
    #[arg(short, long, value_name = "INDEX")]
    pub output: PathBuf,
    /// Which 16-byte n-grams to index
    #[arg(long, default_value = "words")]
    pub grams: GramsFlag,
    #[command(flatten)]
    pub semantic_args: SemanticArgs,
    /// Replace an existing index
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    pub memory: Memory,
    #[command(flatten)]
    pub reading: InputArgs,
}

#[derive(Args)]
pub struct Query {
    /// An index file, or a directory of documents to index temporarily
    pub index: PathBuf,
    /// Files or directories; - is standard input
    #[arg(required = true, value_name = "DOCUMENT")]
    pub documents: Vec<PathBuf>,
    /// Search this index together with the first (repeatable)
    #[arg(long = "index", id = "another", value_name = "ANOTHER")]
    pub others: Vec<PathBuf>,
    /// Also check the documents against each other
    ///
    /// The documents are held in memory, and are matched with each other as in cross. As a source,
    /// a document whose id is also in the index is named "ID (batch)", and the second of two with
    /// one id "ID (2)".
    #[arg(long)]
    pub among: bool,
    /// Skip this index entry, which is the document's own (repeatable)
    #[arg(long = "self", value_name = "ID")]
    pub own_ids: Vec<String>,
    /// Skip the index entry whose id is the document's id or a suffix of its path
    #[arg(long)]
    pub skip_same_id: bool,
    #[command(flatten)]
    pub searching: Searching,
    #[command(flatten)]
    pub reporting: Reporting,
    #[command(flatten)]
    pub reading: InputArgs,
}

#[derive(Args)]
pub struct Compare {
    /// The document to check; with --pairs, the directory of those documents
    pub suspicious: PathBuf,
    /// Its possible source; with --pairs, the directory of sources
    pub source: PathBuf,
    /// Check the pairs that this file lists, in the format of PAN's "pairs" file
    ///
    /// Each line has a suspicious and a source file name, separated by spaces, or by a tab if a
    /// name contains spaces. Each pair gets its own result.
    #[arg(long, value_name = "FILE")]
    pub pairs: Option<PathBuf>,
    #[command(flatten)]
    pub searching: Searching,
    #[command(flatten)]
    pub reporting: Reporting,
    #[command(flatten)]
    pub reading: InputArgs,
}

#[derive(Args)]
pub struct Cross {
    /// An index file, or a directory of documents to index temporarily
    pub index: PathBuf,
    /// Output the passage groups, each with its occurrences, instead of the documents
    ///
    /// This includes the groups of only two documents. Group numbers, messages and the exit status
    /// are the same as without the flag. It cannot be combined with --format pan,
    /// --anonymous-sources or another --method.
    ///
    /// JSON has one line per group: group, word_count, and occurrences with document, offset,
    /// length and metadata. CSV has one row per occurrence: group, word_count, document_count,
    /// document, offset, length, metadata and text. HTML is a directory with an overview and a page
    /// per group.
    #[arg(long)]
    pub groups: bool,
    #[command(flatten)]
    pub searching: Searching,
    #[command(flatten)]
    pub reporting: Reporting,
    #[command(flatten)]
    pub reading: InputArgs,
}

#[derive(Args)]
pub struct Encoplot {
    /// The source, whose offsets are the first column
    pub a: PathBuf,
    /// The suspicious file, whose offsets are the second column
    pub b: PathBuf,
    /// Also plot the points and their contiguity score in this file
    ///
    /// A is the horizontal axis, and B the vertical one. The red line is the mean contiguity of
    /// each pixel column. Points are binned into 720 x 720 pixels, and a pixel with few points is
    /// pale. An existing file is overwritten only if it is such a plot.
    #[arg(long, value_name = "FILE.svg")]
    pub plot: Option<PathBuf>,
}

#[derive(Args)]
pub struct Add {
    /// The index file
    pub index: PathBuf,
    /// Files or directories; - is standard input
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// Replace an indexed document that has the same id and different content
    ///
    /// A replacement rewrites the whole file, as remove does.
    #[arg(long)]
    pub replace: bool,
    #[command(flatten)]
    pub model_args: ModelArgs,
    #[command(flatten)]
    pub memory: Memory,
    #[command(flatten)]
    pub reading: InputArgs,
}

#[derive(Args)]
pub struct Remove {
    /// The index file
    pub index: PathBuf,
    /// Ids, as `list` prints them
    #[arg(required = true, value_name = "ID")]
    pub ids: Vec<String>,
    #[command(flatten)]
    pub memory: Memory,
}

#[derive(Args)]
pub struct Merge {
    /// Index files
    #[arg(required = true, value_name = "INDEX")]
    pub indexes: Vec<PathBuf>,
    /// The index file to write
    #[arg(short, long, value_name = "INDEX")]
    pub output: PathBuf,
    /// Replace an existing index
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    pub memory: Memory,
}

#[derive(Args)]
pub struct Inspect {
    /// The index file
    pub index: PathBuf,
    #[command(flatten)]
    pub listing: Listing,
}

#[derive(Args)]
pub struct Show {
    /// The index file
    pub index: PathBuf,
    /// The document's id
    pub id: String,
}

#[derive(Args)]
pub struct Extract {
    /// A document, or an archive or directory of documents; - is standard input
    pub file: PathBuf,
    #[command(flatten)]
    pub listing: Listing,
    #[command(flatten)]
    pub reading: InputArgs,
}
