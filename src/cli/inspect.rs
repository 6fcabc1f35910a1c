//! The commands that print what a file holds.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;

use plagindex::report::{Plot, printable, write_json};
use plagindex::{Error, Index, Info, Inputs, MAX_TEXT_BYTES, Progress, Result};

use crate::args::{Encoplot, Extract, Inspect, Show};
use crate::console::{io_error, print, watch};
use crate::flags::ListingFormat;
use crate::outcome::Outcome;

pub fn encoplot(args: Encoplot) -> Result<()> {
    let (a, b) = (read_bytes(&args.a)?, read_bytes(&args.b)?);
    let points = plagindex::encoplot(&a, &b)?;
    if let Some(path) = &args.plot {
        let [name_a, name_b] = [&args.a, &args.b].map(|file| file.to_string_lossy());
        let plot = Plot { a: (&name_a, a.len()), b: (&name_b, b.len()), points: &points };
        plot.save(path, &[args.a.clone(), args.b.clone()])?;
    }
    print(|out| points.iter().try_for_each(|(a, b)| writeln!(out, "{a} {b}")))
}

fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let limit = MAX_TEXT_BYTES as u64;
    let fits = path.metadata().map_or(true, |metadata| metadata.len() <= limit);
    if path.as_os_str() == "-" {
        io::stdin().take(limit + 1).read_to_end(&mut bytes).map_err(io_error(path))?;
    } else if fits {
        File::open(path)
            .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
            .map_err(io_error(path))?;
    }
    if !fits || bytes.len() > MAX_TEXT_BYTES {
        return Err(Error::InvalidOption(format!(
            "{}: past the limit of {} MiB",
            path.display(),
            limit >> 20
        )));
    }
    Ok(bytes)
}

pub fn list(args: Inspect) -> Result<()> {
    let listings = Index::open(&args.index)?.list()?;
    print(|out| {
        listings.iter().try_for_each(|listing| match args.listing.format {
            ListingFormat::Text => writeln!(out, "{}", printable(&listing.id)),
            ListingFormat::Json => write_json(out, listing),
        })
    })
}

pub fn show(args: Show) -> Result<()> {
    let document = Index::open(&args.index)?.document(&args.id)?;
    print(|out| write_text(out, &document.text))
}

pub fn info(args: Inspect) -> Result<()> {
    let info = Index::open(&args.index)?.info();
    print(|out| match args.listing.format {
        ListingFormat::Text => write_info(out, &info),
        ListingFormat::Json => write_json(out, &info),
    })
}

fn write_info(out: &mut dyn Write, info: &Info) -> io::Result<()> {
    writeln!(out, "format version  {}", info.format_version)?;
    writeln!(out, "grams           {}", info.grams)?;
    if let Some((model, hash)) = info.model.as_ref().zip(info.model_hash.as_ref()) {
        writeln!(out, "model           {}", printable(model))?;
        writeln!(out, "model hash      {hash}")?;
    }
    writeln!(out, "documents       {}", info.documents)?;
    writeln!(out, "text            {} bytes", info.text_bytes)?;
    writeln!(out, "n-grams         {}", info.ngrams)?;
    writeln!(out, "segments        {}", info.segments)?;
    writeln!(out, "fingerprint     {}", info.fingerprint)?;
    writeln!(out, "size            {} bytes", info.bytes)?;
    let sizes = info.sizes;
    for (name, bytes) in [
        ("stored text", sizes.text),
        ("sorted arrays", sizes.arrays),
        ("postings", sizes.postings),
        ("bitmaps", sizes.bitmaps),
        ("ids, checksums", sizes.other),
        ("outside segments", sizes.outside_segments),
    ]
    .into_iter()
    .chain(sizes.embeddings.map(|bytes| ("embeddings", bytes)))
    {
        writeln!(out, "  {name:<17}{bytes:>15} {:5.1}%", 100.0 * bytes as f64 / info.bytes as f64)?;
    }
    writeln!(out, "\nThis file holds the full text of its documents: whoever has it can read them.")
}

pub fn verify(path: &Path) -> Result<()> {
    let (index, progress) = (Index::open(path)?, Progress::default());
    let (documents, fingerprint) = (index.len(), index.info().fingerprint);
    watch(&progress, move || Some(documents), || index.verify(&progress))?;
    print(|out| {
        writeln!(
            out,
            "{}: ok, {documents} documents, fingerprint {fingerprint}",
            printable(&path.to_string_lossy())
        )
    })
}

pub fn extract(args: Extract, outcome: &mut Outcome) -> Result<()> {
    let inputs = Inputs::new(&[&args.file], &args.reading.options([], outcome)?)?;
    print(|out| {
        let mut separator = "";
        for input in inputs {
            let document = match input.read() {
                Ok(document) => document,
                Err(unreadable) => {
                    outcome.note_unreadable(&unreadable);
                    continue;
                }
            };
            outcome.note_warnings(&document.origin, &document.warnings);
            if args.listing.format == ListingFormat::Json {
                let mut record = document.metadata;
                record.extend([("id".into(), document.id), ("text".into(), document.text)]);
                write_json(out, &record)?;
            } else {
                out.write_all(std::mem::replace(&mut separator, "\n\u{c}\n").as_bytes())?;
                write_text(out, &document.text)?;
            }
        }
        Ok(())
    })
}

/// Exact for a file or a pipe. A terminal gets control characters spelled out.
fn write_text(out: &mut dyn Write, text: &str) -> io::Result<()> {
    if !io::stdout().is_terminal() {
        return out.write_all(text.as_bytes());
    }
    text.lines().try_for_each(|line| {
        writeln!(out, "{}", line.split('\t').map(printable).collect::<Vec<_>>().join("\t"))
    })
}
