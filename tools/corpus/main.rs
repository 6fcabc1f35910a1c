//! Writes a seeded corpus: `cargo run --release --example corpus -- --help`.

mod prose;

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use clap::Parser;
use rayon::prelude::*;

use prose::{Language, Script};

/// Write a corpus of made-up prose. The same arguments give the same bytes.
#[derive(Parser)]
struct Corpus {
    /// A folder of text files to write, or a file whose name ends in .jsonl
    output: PathBuf,
    #[arg(long, default_value_t = 100)]
    documents: u64,
    /// The words of each document
    #[arg(long, default_value_t = 10_000)]
    words: usize,
    /// The first document's seed and name; the others count up from it
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[arg(long, default_value = "latin")]
    script: Script,
    /// Copy from one of the documents with a seed below this, into the middle of each document
    #[arg(long, value_name = "DOCUMENTS")]
    copy_from: Option<u64>,
    /// The share of each document that is copied
    #[arg(long, default_value_t = 0.1)]
    copied: f64,
    /// The share of copied words that are replaced
    #[arg(long, default_value_t = 0.1)]
    edited: f64,
}

impl Corpus {
    fn text(&self, language: &Language, seed: u64) -> String {
        let copied = self.copy_from.map_or(0, |_| (self.words as f64 * self.copied) as usize);
        let source = Language::ranks(seed % self.copy_from.unwrap_or(1).max(1));
        let mut own = Language::ranks(seed);
        let mut ranks: Vec<_> = own.by_ref().take(self.words.saturating_sub(copied) / 2).collect();
        ranks.extend(Language::edited(source, self.edited, seed).take(copied));
        language.write(ranks.into_iter().chain(own).take(self.words))
    }
}

fn main() -> io::Result<()> {
    let corpus = Corpus::parse();
    let language = Language::new(corpus.script);
    let (first, end) = (corpus.seed, corpus.seed + corpus.documents);
    if corpus.output.extension().is_none_or(|extension| extension != "jsonl") {
        fs::create_dir_all(&corpus.output)?;
        let write = |seed| {
            fs::write(corpus.output.join(format!("{seed:08}.txt")), corpus.text(&language, seed))
        };
        return (first..end).into_par_iter().try_for_each(write);
    }
    let mut file = BufWriter::new(File::create(&corpus.output)?);
    for start in (first..end).step_by(256) {
        let record = |seed| {
            serde_json::json!({ "id": format!("{seed:08}"), "text": corpus.text(&language, seed) })
                .to_string()
        };
        let records: Vec<_> = (start..end.min(start + 256)).into_par_iter().map(record).collect();
        records.iter().try_for_each(|record| writeln!(file, "{record}"))?;
    }
    file.flush()
}
