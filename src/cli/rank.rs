//! The command that prints kernel values.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use plagindex::report::MatrixFormat;
use plagindex::{
    BuildOptions, Embedding, Error, Grams, Inputs, Kernel, Per, Progress, RankOptions, ReadAccess,
    Result,
};

use crate::check::{no_document, open};
use crate::console::{count, interruptible, io_error, watch};
use crate::input_args::InputArgs;
use crate::outcome::Outcome;

#[derive(Args)]
pub struct Rank {
    /// An index file, or a directory of documents to index temporarily with --grams bytes
    index: PathBuf,
    /// Files or directories; - is standard input
    #[arg(required = true, value_name = "DOCUMENT")]
    documents: Vec<PathBuf>,
    /// Rank this index's sources too (repeatable)
    #[arg(long = "index", id = "another", value_name = "ANOTHER")]
    others: Vec<PathBuf>,
    /// The kernel or distance between two n-gram vectors x and y
    #[arg(long, default_value = "linear")]
    kernel: KernelFlag,
    /// The vector component of each n-gram
    ///
    /// With count or frequency, every source is read once, so the time grows with the index even
    /// for one document.
    #[arg(long, default_value = "presence")]
    embedding: EmbeddingFlag,
    /// For linear: output the unscaled dot product
    #[arg(long)]
    unnormalised: bool,
    /// For rbf: the kernel width [default: 1]
    ///
    /// Choose a value near the Euclidean distances, which --kernel minkowski prints. With presence
    /// or count, a width of 1 gives 0 for everything except near-duplicates.
    #[arg(long, value_name = "NUMBER")]
    sigma: Option<f64>,
    /// For minkowski: the order k, at least 1 [default: 2]
    #[arg(long, value_name = "NUMBER")]
    order: Option<f64>,
    /// Keep the K most similar entries of each ranking [default: the whole matrix]
    #[arg(long, value_name = "K")]
    top: Option<usize>,
    /// The side of the matrix that each ranking belongs to
    #[arg(long, default_value = "document")]
    per: PerFlag,
    /// The output format
    #[arg(long, default_value = "csv")]
    format: FormatFlag,
    /// Write to this file
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    #[command(flatten)]
    reading: InputArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum KernelFlag {
    /// The cosine, x.y / (|x| |y|)
    Linear,
    /// exp(-d^2 / (2 sigma^2)), where d is the Euclidean distance
    Rbf,
    /// (sum |x - y|^k)^(1/k); a distance, so the smallest is first
    Minkowski,
    /// sum |x - y| / (x + y) over the n-grams of either side; a distance, so the smallest is first
    Canberra,
}

#[derive(Clone, Copy, ValueEnum)]
enum EmbeddingFlag {
    /// 1 if the document contains the n-gram
    Presence,
    /// The number of occurrences
    Count,
    /// The number of occurrences, divided by the document's n-gram count
    Frequency,
}

#[derive(Clone, Copy, ValueEnum)]
enum PerFlag {
    /// Rank the sources for each document, in input order
    Document,
    /// Rank the documents for each source, in id order
    Source,
}

#[derive(Clone, Copy, ValueEnum)]
enum FormatFlag {
    Csv,
    Json,
}

impl Rank {
    fn options(&self, progress: Progress) -> Result<RankOptions> {
        for (is_given, flag, owner, name) in [
            (self.unnormalised, "--unnormalised", KernelFlag::Linear, "linear"),
            (self.sigma.is_some(), "--sigma", KernelFlag::Rbf, "rbf"),
            (self.order.is_some(), "--order", KernelFlag::Minkowski, "minkowski"),
        ] {
            if is_given && self.kernel != owner {
                return Err(Error::InvalidOption(format!("{flag} goes with --kernel {name}")));
            }
        }
        let kernel = match self.kernel {
            KernelFlag::Linear => Kernel::Linear { normalised: !self.unnormalised },
            KernelFlag::Rbf => Kernel::Rbf { sigma: self.sigma.unwrap_or(1.0) },
            KernelFlag::Minkowski => Kernel::Minkowski { order: self.order.unwrap_or(2.0) },
            KernelFlag::Canberra => Kernel::Canberra,
        };
        let embedding = match self.embedding {
            EmbeddingFlag::Presence => Embedding::Presence,
            EmbeddingFlag::Count => Embedding::Count,
            EmbeddingFlag::Frequency => Embedding::Frequency,
        };
        let per = match self.per {
            PerFlag::Document => Per::Document,
            PerFlag::Source => Per::Source,
        };
        Ok(RankOptions { kernel, embedding, top: self.top, per, progress })
    }
}

pub fn rank(args: Rank, outcome: &mut Outcome) -> Result<()> {
    let output = args.output.clone().filter(|path| path != Path::new("-"));
    let progress = if output.is_some() { interruptible() } else { Progress::default() };
    let options = args.options(progress.clone())?;
    let format = match args.format {
        FormatFlag::Csv => MatrixFormat::Csv,
        FormatFlag::Json => MatrixFormat::Json,
    };
    let indexes = [&[args.index][..], &args.others].concat();
    let files = indexes.iter().filter(|path| !path.is_dir());
    let reading = args.reading.options(files.chain(&output).cloned(), outcome)?;
    let mut documents = Inputs::new(&args.documents, &reading)?.peekable();
    if documents.peek().is_none() {
        return Err(no_document(&args.documents[0]));
    }
    let build_options =
        BuildOptions { grams: Grams::Bytes, progress: progress.clone(), ..BuildOptions::default() };
    let (index, changes) = open(&indexes, build_options, &reading)?;
    outcome.note_changes(&changes);
    let mut access = ReadAccess::Everyone;
    let documents = documents.inspect(|input| access = access.intersect(input.get_access()));
    let write = |mut out: &mut dyn Write, name: &Path| {
        format.write_header(&mut out).map_err(io_error(name))?;
        let sink =
            |cell: plagindex::KernelValue| format.write(&mut out, cell).map_err(io_error(name));
        let total = count(&args.documents, &reading);
        let unreadable = watch(&progress, total, || index.rank(documents, &options, sink))?;
        unreadable.iter().for_each(|document| outcome.note_unreadable(document));
        out.flush().map_err(io_error(name))
    };
    match &output {
        Some(path) => {
            let mut file = format.create(path, &[&indexes[..], &args.documents].concat())?;
            write(&mut file, path)?;
            file.inherit_index_access(&index);
            file.restrict_access(access);
            file.commit()
        }
        None => write(&mut BufWriter::new(io::stdout()), Path::new("standard output")),
    }
}
