//! The FastDocode paper's Diff baseline: a line diff of every pair, scored as in its Table 1.
//!
//! It names pairs and finds no passages, so only the document level of `plagindex eval` applies.
//!
//! Blank lines are ignored, and a "move" is a line that the diff keeps. The paper has no threshold,
//! and two of its rows cannot score above 0, so a pair is named if its score exceeds that of a pair
//! with no common line by more than `--margin`.

use std::collections::HashMap;
use std::error::Error;
use std::path::{Path, PathBuf};

use clap::{Parser, ValueEnum};
use plagindex::report::{Format, WriteOptions, Writer};
use plagindex::{Inputs, Kind, Passage, ReadOptions, Report, Source};
use rayon::prelude::*;
use similar::{Algorithm, DiffOp, capture_diff_slices};

/// Name the pairs of documents whose line diff scores well, in PAN XML
#[derive(Parser)]
struct Args {
    /// The directory of suspicious documents
    suspicious: PathBuf,
    /// The directory of sources
    sources: PathBuf,
    /// The output directory
    #[arg(short, long)]
    output: PathBuf,
    /// The row of Table 1
    #[arg(long, default_value = "diff0")]
    preset: Preset,
    /// By how much a pair must beat the score of having no line in common
    #[arg(long, default_value_t = 50)]
    margin: i64,
}

#[derive(Clone, Copy, ValueEnum)]
enum Preset {
    Diff0,
    Diff1,
    Diff2,
}

impl Preset {
    /// What a line gains by being moved over, and not deleted on one side and added on the other.
    fn gain(self) -> i64 {
        let (added, moved, deleted) = match self {
            Self::Diff0 => (-1, 10, -1),
            Self::Diff1 => (-10, 0, -10),
            Self::Diff2 => (-5, 0, -10),
        };
        moved - added - deleted
    }
}

struct Lines {
    id: String,
    length: u32,
    /// A number for each line that is not blank, the same for equal lines.
    numbers: Vec<u32>,
}

fn read(folder: &Path, known: &mut HashMap<String, u32>) -> Result<Vec<Lines>, Box<dyn Error>> {
    let mut documents = Vec::new();
    for input in Inputs::new(&[folder], &ReadOptions::default())? {
        let document = input.read()?;
        let lines = document.text.lines().map(str::trim).filter(|line| !line.is_empty());
        let number = |line: &str| {
            let next = known.len() as u32;
            *known.entry(line.to_owned()).or_insert(next)
        };
        let numbers = lines.map(number).collect();
        documents.push(Lines {
            id: document.id,
            length: document.text.chars().count() as u32,
            numbers,
        });
    }
    Ok(documents)
}

/// How many lines the diff keeps. `theirs` has only lines that `ours` has too.
fn kept_lines(ours: &[u32], theirs: &[u32]) -> i64 {
    let mut shared = theirs.to_vec();
    shared.sort_unstable();
    let ours: Vec<_> =
        ours.iter().copied().filter(|line| shared.binary_search(line).is_ok()).collect();
    let kept = |operation| if let DiffOp::Equal { len, .. } = operation { len as i64 } else { 0 };
    capture_diff_slices(Algorithm::Myers, &ours, theirs).into_iter().map(kept).sum()
}

/// A detection that spans both documents.
fn whole(document: &Lines, source: &Lines) -> Source {
    let passage = Passage {
        group: None,
        offset: 0,
        length: document.length,
        source_offset: 0,
        source_length: source.length,
        kind: Kind::Edited,
        words: 0,
        matched_words: 0,
        excluded_words: 0,
        lines: [1, 1],
        source_lines: [1, 1],
        pages: None,
        source_pages: None,
        excluded: None,
        stretches: Vec::new(),
        sentences: Vec::new(),
        also_in: Vec::new(),
        also_in_count: 0,
        source_text: String::new(),
    };
    Source { id: source.id.clone(), passages: vec![passage], ..Source::default() }
}

fn main() -> Result<(), Box<dyn Error>> {
    let (args, mut known) = (Args::parse(), HashMap::new());
    let documents = read(&args.suspicious, &mut known)?;
    let suspicious_lines = known.len();
    let mut sources = read(&args.sources, &mut known)?;
    // A line that the other side lacks cannot be kept, so no diff needs to see it.
    for source in &mut sources {
        source.numbers.retain(|&line| (line as usize) < suspicious_lines);
    }
    let check = |document: &Lines| {
        let mut has_line = vec![false; suspicious_lines];
        document.numbers.iter().for_each(|&line| has_line[line as usize] = true);
        let is_named = |source: &&Lines| {
            let theirs = source.numbers.iter().copied().filter(|&line| has_line[line as usize]);
            let theirs: Vec<_> = theirs.collect();
            let beats_margin = |lines: i64| lines * args.preset.gain() > args.margin;
            beats_margin(theirs.len() as i64)
                && beats_margin(kept_lines(&document.numbers, &theirs))
        };
        let sources =
            sources.iter().filter(is_named).map(|source| whole(document, source)).collect();
        Report { document: document.id.clone(), sources, ..Report::default() }
    };
    let reports: Vec<_> = documents.par_iter().map(check).collect();

    let inputs = vec![args.suspicious, args.sources];
    let options = WriteOptions { format: Format::Pan, inputs, ..WriteOptions::default() };
    let mut writer = Writer::to_path(&args.output, options, true)?;
    reports.iter().try_for_each(|report| writer.write(report))?;
    Ok(writer.finish()?)
}
