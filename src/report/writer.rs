//! Streams reports to a file, a directory or any writer, in one of the formats.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::anonymous::Anonymizer;
use super::directory::OutputDirectory;
use super::file::{OutputFile, is_directory_path};
use super::group_text::{self, GroupListing};
use super::{Group, ReadAccess, Report, Status, csv, group_csv, html, json, pan, terminal};
use crate::error::{Error, Parameter, Result};

/// The output formats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// Human-readable text. An excerpt of more than 210 characters is shortened in the middle.
    /// Percentages are rounded, except that `<1%` and `>99%` are shown as such.
    #[default]
    Text,
    /// One line per [`Report`] or [`Group`].
    Json,
    /// One [`Row`](super::Row) per passage, as UTF-8 with a byte order mark and CR LF, with all
    /// text quoted.
    ///
    /// To prevent formula injection, an apostrophe precedes `=`, `+`, `-` or `@` at the start of a
    /// cell or directly after a semicolon. Control characters are escaped, as in `\u{1b}`.
    Csv,
    /// A directory of XML files for PAN's scorer, without excluded passages and `also_in`.
    ///
    /// A file is named after the document's file stem, followed for a listed pair by `-` and the
    /// source's. For a document that was not checked, `<document>` has the attributes `not_checked`
    /// and `reason`.
    Pan,
    /// A self-contained page per document, and an overview for a batch.
    ///
    /// After a cross, the overview lists the groups by their median share of their members'
    /// documents, and the pairs. It draws up to 60 clusters, each with up to 40 documents, 8 groups
    /// and 120 pairs, and states what it omits. A group's page shows any two occurrences side by
    /// side, as in `group-1.html?left=3&right=7`, and marks their common runs of three or more
    /// words.
    Html,
}

/// The options of a [`Writer`].
#[derive(Clone, Debug, Default)]
pub struct WriteOptions {
    /// The format.
    pub format: Format,
    /// Whether the text format uses colour.
    pub colour: bool,
    /// Whether "Source 1", "Source 2" and so on replace the ids of sources, and "[…]" replaces
    /// the source text that the checked document does not contain.
    pub anonymous_sources: bool,
    /// Whether the output lists passage groups instead of documents. See [`Writer::write_group`].
    pub groups: bool,
    /// The files and directories that the run reads. They are never overwritten, and the output is
    /// no more readable than any of them.
    pub inputs: Vec<PathBuf>,
}

impl WriteOptions {
    fn validate_groups(&self) -> Result<()> {
        if self.groups && self.format == Format::Pan {
            let problem =
                "must be text, json, csv or html to list passage groups: PAN XML has only pairs";
            return Err(Error::invalid_parameter(Parameter::Format, problem));
        }
        if self.groups && self.anonymous_sources {
            let problem = "cannot apply to passage groups, which name and quote every member";
            return Err(Error::invalid_parameter(Parameter::AnonymousSources, problem));
        }
        Ok(())
    }
}

/// Writes reports one by one, without holding them. A single file appears only on
/// [`finish`](Self::finish). No file is more readable than the [`Report::access`] of its reports.
pub struct Writer {
    sink: Sink,
    anonymizer: Option<Anonymizer>,
    /// The number of groups written, if the output lists groups.
    group_count: Option<u64>,
}

enum Sink {
    Text(Stream, terminal::Printer),
    Json(Stream),
    Csv(Stream),
    Pan(OutputDirectory),
    /// The page is buffered until `finish`, because a second report is an error.
    HtmlPage(Stream, Option<String>),
    HtmlBatch(Box<html::Batch>),
}

impl Writer {
    /// Writes to standard output or the like. PAN, and HTML for a batch, need a directory and fail.
    pub fn to_stream(out: impl Write + Send + 'static, options: WriteOptions) -> Result<Self> {
        options.validate_groups()?;
        Self::from_stream(Stream::new(Target::Writer(Box::new(out)), Path::new("output")), &options)
    }

    /// Writes to a file. For PAN, and for HTML when `batch` says that there may be more than one
    /// document or `path` names a directory, it writes to a directory, which is created if missing.
    ///
    /// An earlier output of the same format is replaced. Anything else gives
    /// [`Error::WouldOverwrite`].
    pub fn to_path(path: &Path, options: WriteOptions, batch: bool) -> Result<Self> {
        options.validate_groups()?;
        let (inputs, batch) = (&options.inputs, batch || options.groups);
        let is_output: fn(&str) -> bool = match options.format {
            Format::Text => terminal::recognise,
            Format::Json => json::recognise,
            Format::Csv => {
                |prefix| csv::has_header(prefix) || prefix.starts_with(group_csv::HEADER)
            }
            Format::Html if !batch && !is_directory_path(path) => html::has_signature,
            Format::Html => {
                html::get_timestamp()?;
                let batch = html::Batch::create(path, &options)?;
                return Ok(Self::new(Sink::HtmlBatch(Box::new(batch)), &options));
            }
            Format::Pan => {
                let directory = OutputDirectory::create(path, inputs, pan::recognise)?;
                return Ok(Self::new(Sink::Pan(directory), &options));
            }
        };
        let file = OutputFile::create(path, inputs, is_output)?;
        Self::from_stream(Stream::new(Target::File(file), path), &options)
    }

    fn from_stream(mut stream: Stream, options: &WriteOptions) -> Result<Self> {
        let sink = match options.format {
            Format::Text => {
                let header = if options.groups { group_text::HEADER } else { terminal::HEADER };
                stream.buffer.extend(header.bytes());
                let printer = terminal::Printer::new(options.colour, options.anonymous_sources);
                Sink::Text(stream, printer)
            }
            Format::Json => Sink::Json(stream),
            Format::Csv if options.groups => {
                stream.buffer.extend(group_csv::HEADER.bytes());
                Sink::Csv(stream)
            }
            Format::Html if options.groups => return Err(require_directory("HTML for groups")),
            Format::Csv => {
                stream.buffer.extend(csv::format_header().bytes());
                Sink::Csv(stream)
            }
            Format::Html => html::get_timestamp().map(|_| Sink::HtmlPage(stream, None))?,
            Format::Pan => return Err(require_directory("PAN XML")),
        };
        Ok(Self::new(sink, options))
    }

    fn new(sink: Sink, options: &WriteOptions) -> Self {
        let anonymizer = options.anonymous_sources.then(Anonymizer::default);
        Self { sink, anonymizer, group_count: options.groups.then_some(0) }
    }

    /// Writes the report of one document.
    ///
    /// An output of [`groups`](WriteOptions::groups) needs no reports. If it gets them before the
    /// groups, text and HTML name the documents that were not checked, and HTML adds the shares.
    pub fn write(&mut self, report: &Report) -> Result<()> {
        self.write_report(report, None)
    }

    /// Writes the report of a document that was compared with one source. Files are named after
    /// both, whether or not anything was found.
    pub fn write_pair(&mut self, report: &Report, source_id: &str) -> Result<()> {
        let alias = self.anonymizer.as_mut().map(|anonymizer| anonymizer.get_alias(source_id));
        self.write_report(report, Some(alias.as_deref().unwrap_or(source_id)))
    }

    /// Writes one passage group. Fails unless [`WriteOptions::groups`] is set.
    pub fn write_group(&mut self, group: &Group) -> Result<()> {
        self.sink.restrict_access(group.access);
        let result = match (&mut self.sink, self.group_count) {
            (Sink::Pan(_) | Sink::HtmlPage(..), _) | (_, None) => {
                Err(Error::invalid_parameter(Parameter::Groups, "must be set to write a group"))
            }
            (Sink::Text(stream, printer), _) => {
                stream.send(|out| GroupListing::from_group(group).print_lines(out, printer))
            }
            (Sink::Json(stream), _) => stream.send(|out| json::write_json(out, group)),
            (Sink::Csv(stream), _) => stream.send(|out| group_csv::write_rows(out, group)),
            (Sink::HtmlBatch(batch), _) => batch.write_group(group),
        };
        self.group_count = self.group_count.map(|count| count + 1);
        result
    }

    fn write_report(&mut self, report: &Report, source_id: Option<&str>) -> Result<()> {
        // Each page has its own anonymizer, so that its aliases reveal nothing about the batch.
        let is_html = matches!(self.sink, Sink::HtmlPage(..) | Sink::HtmlBatch(_));
        let anonymizer = self.anonymizer.as_mut().filter(|_| !is_html);
        let anonymized = anonymizer.map(|anonymizer| anonymizer.anonymize_report(report));
        let report = anonymized.as_ref().unwrap_or(report);
        self.sink.restrict_access(report.access);
        let lists_groups = self.group_count.is_some();
        match &mut self.sink {
            Sink::Json(_) | Sink::Csv(_) if lists_groups => Ok(()),
            Sink::Text(..) if lists_groups && report.status == Status::Checked => Ok(()),
            Sink::Text(stream, printer) => stream.send(|out| printer.write(out, report, source_id)),
            Sink::Json(stream) => stream.send(|out| json::write_json(out, report)),
            Sink::Csv(stream) => stream.send(|out| csv::write_rows(out, report)),
            Sink::Pan(directory) => {
                let stem = pan::file_stem(&report.document, source_id);
                let name = directory.reserve_name(&stem, "xml");
                let xml = pan::Detections(report).to_string();
                directory.write_file(&name, xml.as_bytes(), report.access)
            }
            Sink::HtmlPage(_, page) if page.is_some() || report.cluster.is_some() => {
                Err(require_directory("HTML for more than one document"))
            }
            Sink::HtmlPage(_, page) => {
                *page = Some(html(report, self.anonymizer.is_some()));
                Ok(())
            }
            Sink::HtmlBatch(batch) => batch.write_report(report, source_id),
        }
    }

    /// Writes the trailer of the format, and completes the output.
    pub fn finish(self) -> Result<()> {
        match self.sink {
            Sink::Text(stream, _) if self.group_count == Some(0) => {
                stream.close(|out| writeln!(out, "\nNo passage groups were found."))
            }
            Sink::Text(stream, printer) => stream.close(|out| printer.finish(out)),
            Sink::Json(stream) | Sink::Csv(stream) => stream.close(|_| Ok(())),
            Sink::Pan(directory) => directory.finish(),
            Sink::HtmlPage(stream, page) => {
                stream.close(|out| out.write_all(page.unwrap_or_default().as_bytes()))
            }
            Sink::HtmlBatch(batch) => batch.finish(),
        }
    }
}

impl Sink {
    /// Restricts a single output file. A directory restricts each file as it is written.
    fn restrict_access(&mut self, access: ReadAccess) {
        if let Self::Text(stream, _)
        | Self::Json(stream)
        | Self::Csv(stream)
        | Self::HtmlPage(stream, _) = self
            && let Target::File(file) = &mut stream.target
        {
            file.restrict_access(access);
        }
    }
}

fn require_directory(format_name: &str) -> Error {
    Error::invalid_parameter(
        Parameter::Output,
        format!("must name a directory: {format_name} is written as several files"),
    )
}

/// A byte stream. Each report is sent in one write, as soon as it is complete.
struct Stream {
    target: Target,
    /// The name in error messages.
    name: PathBuf,
    buffer: Vec<u8>,
}

enum Target {
    Writer(Box<dyn Write + Send>),
    File(OutputFile),
}

impl Stream {
    fn new(target: Target, name: &Path) -> Self {
        Self { target, name: name.to_owned(), buffer: Vec::new() }
    }

    fn send(&mut self, render: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> Result<()> {
        let result = render(&mut self.buffer).and_then(|()| match &mut self.target {
            Target::Writer(out) => out.write_all(&self.buffer).and_then(|()| out.flush()),
            Target::File(file) => file.write_all(&self.buffer),
        });
        self.buffer.clear();
        result.map_err(Error::io(&self.name))
    }

    fn close(mut self, render: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> Result<()> {
        self.send(render)?;
        match self.target {
            Target::Writer(_) => Ok(()),
            Target::File(file) => file.commit(),
        }
    }
}
