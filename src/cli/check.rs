//! The commands that find passages.

use std::path::{Path, PathBuf};

use plagindex::report::Writer;
use plagindex::{
    BuildOptions, Changes, Error, Index, Inputs, Method, Progress, QueryOptions, ReadOptions,
    Report, Result,
};

use crate::args::{Compare, Cross, Query};
use crate::console::{above_bar, count, interruptible, say, watch};
use crate::flags::{FormatFlag, Reporting};
use crate::method::grams_for;
use crate::outcome::Outcome;
use crate::pairs::read_pairs;

pub fn query(args: Query, outcome: &mut Outcome) -> Result<()> {
    let indexes = [&[args.index][..], &args.others].concat();
    let files = indexes.iter().filter(|path| !path.is_dir());
    let reading = args.reading.options(
        files.chain(&args.reporting.output).cloned().chain(args.searching.list_decision_files()?),
        outcome,
    )?;
    let progress = start(&args.reporting, outcome);
    let mut documents = Inputs::new(&args.documents, &reading)?;
    let options = plagindex::QueryOptions {
        own_ids: args.own_ids,
        skip_same_id: args.skip_same_id,
        ..args.searching.options(&reading, &progress)?
    };
    outcome.expect_decisions(&options.decisions);
    let first: Vec<_> = documents.by_ref().take(2).collect();
    if first.is_empty() {
        return Err(no_document(&args.documents[0]));
    }
    let batch = first.len() > 1 || args.documents.iter().any(|path| path.is_dir());
    let mut writer = args
        .reporting
        .writer(indexes.iter().chain(&args.documents).chain(args.searching.iter_inputs()), batch)?;
    let (index, changes) = open(&indexes, to_build_options(&options), &reading)?;
    outcome.note_changes(&changes);
    let (documents, sink) =
        (first.into_iter().chain(documents), |report| write(&mut writer, report, None, outcome));
    watch(&progress, count(&args.documents, &reading), || {
        if args.among {
            index.query_among(documents, &options, sink)
        } else {
            index.query_each(documents, &options, sink)
        }
    })?;
    writer.finish()
}

pub fn compare(args: Compare, outcome: &mut Outcome) -> Result<()> {
    let reading = args.reading.options([], outcome)?;
    let progress = start(&args.reporting, outcome);
    let options = args.searching.options(&reading, &progress)?;
    outcome.expect_decisions(&options.decisions);
    let mut pairs = match &args.pairs {
        Some(list) => read_pairs(list, &args.suspicious, &args.source, &reading)?,
        None if args.suspicious.as_os_str() == "-" && args.source == args.suspicious => {
            return Err(Error::InvalidOption("standard input (-) can be read only once".into()));
        }
        None => vec![(args.suspicious.clone(), args.source.clone())],
    };
    if args.reporting.format == FormatFlag::Pan {
        // Each pair has a file of its own, so the order is free to be the fastest.
        pairs.sort_by(|a, b| {
            (a.0.as_os_str(), a.1.as_os_str()).cmp(&(b.0.as_os_str(), b.1.as_os_str()))
        });
        pairs.dedup();
    }
    let inputs = [&args.suspicious, &args.source]
        .into_iter()
        .chain(&args.pairs)
        .chain(args.searching.iter_inputs());
    let mut writer = args.reporting.writer(inputs, args.pairs.is_some())?;
    let total = pairs.len() as u64;
    let sink = |report, source: &str| {
        write(&mut writer, report, args.pairs.as_ref().map(|_| source), outcome)
    };
    watch(
        &progress,
        move || Some(total),
        || plagindex::compare_files(&pairs, &reading, &options, sink),
    )?;
    writer.finish()
}

pub fn cross(args: Cross, outcome: &mut Outcome) -> Result<()> {
    let reading = args.reading.options(
        args.reporting.output.iter().cloned().chain(args.searching.list_decision_files()?),
        outcome,
    )?;
    let progress = start(&args.reporting, outcome);
    let options = args.searching.options(&reading, &progress)?;
    outcome.expect_decisions(&options.decisions);
    if args.groups && options.method != Method::Adaptive {
        return Err(Error::InvalidOption("--groups requires --method adaptive".into()));
    }
    let inputs = [&args.index].into_iter().chain(args.searching.iter_inputs());
    let mut writer = args.reporting.create_writer(inputs, true, args.groups)?;
    let (index, mut changes) =
        open(std::slice::from_ref(&args.index), to_build_options(&options), &reading)?;
    // Each unreadable document has a report of its own.
    changes.unreadable.clear();
    outcome.note_changes(&changes);
    let total = index.len();
    let results = watch(&progress, move || Some(total), || index.run_cross(&options))?;
    // A page is read on its own, so it shows all of its document's pairs.
    let pairs_once = args.groups || args.reporting.format != FormatFlag::Html;
    // With `--groups` too, the reports decide the warnings and the exit status.
    results.for_each_report(pairs_once, |report| write(&mut writer, report, None, outcome))?;
    if args.groups {
        results.for_each_group(|group| writer.write_group(&group))?;
    }
    writer.finish()
}

pub fn no_document(path: &Path) -> Error {
    Error::InvalidOption(format!("{}: holds no document", path.display()))
}

fn start(reporting: &Reporting, outcome: &mut Outcome) -> Progress {
    outcome.fail_at = reporting.fail_at;
    if reporting.output.is_some() { interruptible() } else { Progress::default() }
}

fn to_build_options(options: &QueryOptions) -> BuildOptions {
    BuildOptions {
        grams: grams_for(&options.method),
        semantic: options.semantic,
        model: options.model.clone(),
        progress: options.progress.clone(),
        ..BuildOptions::default()
    }
}

/// Opens index files, and indexes directories with the files' settings, or else with `options`.
pub fn open(
    paths: &[PathBuf],
    options: BuildOptions,
    reading: &ReadOptions,
) -> Result<(Index, Changes)> {
    let (folders, files): (Vec<_>, Vec<_>) = paths.iter().cloned().partition(|path| path.is_dir());
    if folders.is_empty() {
        let index = Index::open_all(&files)?;
        if index.is_empty() {
            say(format_args!(
                "warning: {}: holds no documents, so nothing can match",
                files[0].display()
            ));
        }
        return Ok((index, Changes::default()));
    }
    let opened = (!files.is_empty()).then(|| Index::open_all(&files)).transpose()?;
    let progress = &options.progress.clone();
    let (index, changes) = watch(progress, count(&folders, reading), || {
        let options = match &opened {
            Some(opened) => BuildOptions {
                progress: progress.clone(),
                ..opened.create_matching_options(options.model.as_deref(), progress)?
            },
            None => options,
        };
        Index::from_paths(&folders, reading, &options)
    })?;
    Ok((opened.into_iter().try_fold(index, Index::join)?, changes))
}

fn write(
    writer: &mut Writer,
    mut report: Report,
    source: Option<&str>,
    outcome: &mut Outcome,
) -> Result<()> {
    if let (Some(reason), Some(parameter)) = (&mut report.reason, report.parameter) {
        *reason += &format!("; use {}", crate::parameter::format_flag(parameter));
    }
    let report = &report;
    outcome.note_report(report);
    above_bar(|| match source {
        Some(source) => writer.write_pair(report, source),
        None => writer.write(report),
    })
}
