//! The command that scores detections.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use plagindex::eval::{Annotations, Average, EvalOptions, Evaluation, evaluate};
use plagindex::report::{printable, write_json};
use plagindex::{Inputs, ReadOptions, Result};

use crate::console::print;
use crate::flags::{Listing, ListingFormat};

#[derive(Args)]
pub struct Eval {
    /// The labelled cases: a PAN XML file, or a directory that is read recursively
    truth: PathBuf,
    /// The detections, as --format pan writes them
    detections: PathBuf,
    /// How the measures are averaged
    #[arg(long, default_value = "macro")]
    average: AverageFlag,
    /// The directory of sources that was searched; cases from other sources are ignored
    ///
    /// Accuracy then covers every pair of a document and a source in this directory. Otherwise it
    /// covers only the sources that the XML names.
    #[arg(long, value_name = "DIRECTORY")]
    sources: Option<PathBuf>,
    /// Cases of this kind, such as translated, count for precision but not for recall
    #[arg(long, value_name = "KIND")]
    optional: Vec<String>,
    /// Compute passage precision only in pairs of documents that have a case
    ///
    /// Use this for a corpus whose documents also contain unlabelled reuse.
    #[arg(long)]
    labelled_pairs: bool,
    #[command(flatten)]
    listing: Listing,
}

#[derive(Clone, Copy, ValueEnum)]
enum AverageFlag {
    /// Equal weight for each passage, and at document level for each suspicious document; a
    /// document without detections has no precision, and one without cases has no recall
    Macro,
    /// Equal weight for each character, and at document level for each pair
    Micro,
}

pub fn eval(args: Eval) -> Result<()> {
    let options = EvalOptions {
        average: match args.average {
            AverageFlag::Macro => Average::Macro,
            AverageFlag::Micro => Average::Micro,
        },
        sources: args.sources.as_deref().map(file_names).transpose()?,
        optional_kinds: args.optional,
        labelled_pairs: args.labelled_pairs,
    };
    let (truth, detections) = (Annotations::read(args.truth)?, Annotations::read(args.detections)?);
    let evaluation = evaluate(&truth, &detections, &options)?;
    print(|out| match args.listing.format {
        ListingFormat::Text => write_tables(out, &evaluation),
        ListingFormat::Json => write_json(out, &evaluation),
    })
}

/// What PAN XML calls the documents of a directory.
fn file_names(directory: &Path) -> Result<BTreeSet<String>> {
    let inputs = Inputs::new(&[directory], &ReadOptions::default())?;
    let ids = inputs.map(|input| input.read().map_or_else(|input| input.id, |input| input.id));
    Ok(ids.filter_map(|id| id.rsplit('/').next().map(str::to_owned)).collect())
}

fn write_tables(out: &mut dyn Write, evaluation: &Evaluation) -> io::Result<()> {
    let kinds = evaluation.kinds.iter().map(|(kind, score)| (printable(kind), score));
    let rows: Vec<_> = [("overall".into(), &evaluation.overall)].into_iter().chain(kinds).collect();
    let width = rows.iter().map(|(name, _)| name.chars().count()).fold(9, usize::max).min(60);
    writeln!(
        out,
        "{:width$}      cases  detections  precision  recall  granularity  plagdet",
        "passages"
    )?;
    for (name, score) in rows {
        writeln!(
            out,
            "{name:width$} {:10} {:11} {:10.4} {:7.4} {:12.4} {:8.4}",
            score.cases,
            score.detections,
            score.precision,
            score.recall,
            score.granularity,
            score.plagdet
        )?;
    }
    let score = evaluation.documents;
    writeln!(
        out,
        "\n{:width$}      pairs       named  precision  recall    F-measure accuracy",
        "documents"
    )?;
    writeln!(
        out,
        "{:width$} {:10} {:11} {:10.4} {:7.4} {:12.4} {:8.4}",
        "overall",
        score.pairs,
        score.named,
        score.precision,
        score.recall,
        score.f_measure,
        score.accuracy
    )
}
