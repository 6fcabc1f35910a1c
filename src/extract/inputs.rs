//! From the paths that a user names to the documents in them.

use std::fs;
use std::iter::{once, once_with};
use std::path::Path;
use std::sync::Arc;

use super::access::ReadAccess;
use super::directory::DirectoryWalker;
use super::document::Document;
use super::entry::{Entries, Entry, Location, Source};
use super::format::Format;
use super::input::Input;
use super::metadata::MetadataRules;
use super::names::own_name;
use super::options::{ReadOptions, Settings};
use super::traversal::{Container, GlobFilter, Traversal};
use crate::error::{Error, Result};

const STANDARD_INPUT: &str = "-";

/// An iterator over the documents under some paths. Directories and archives are opened lazily, and
/// are traversed depth first in the byte order of names.
///
/// In directories and archives, these entries are reported as [`Unreadable`](crate::Unreadable):
///
/// - a link to a directory or to a file outside the given directory, unless
///   [`ReadOptions::follow_links`] is set, and any link in an archive;
/// - a hidden document, such as `.essay.docx`, or a file in a hidden directory;
/// - a pipe, socket or device;
/// - an archive without documents.
///
/// These cannot be submissions, and are skipped silently:
///
/// - dot files without a document extension, such as `.gitignore`, `.env`, `.DS_Store` and
///   `.eslintrc.json`;
/// - tool directories, such as `.git`, `.svn`, `.idea`, `.vscode`, `.venv`, `.ipynb_checkpoints`
///   and `__MACOSX`;
/// - `._*`, `.#*`, Office's `~$*` lock files, `Thumbs.db`, `desktop.ini` and macOS's `Icon` file;
/// - the paths in [`ReadOptions::skip`].
pub struct Inputs(pub(super) Traversal);

impl Inputs {
    /// Fails at once if a path is missing or an option is wrong. `-` is standard input.
    pub fn new(paths: &[impl AsRef<Path>], options: &ReadOptions) -> Result<Self> {
        let settings = Arc::new(Settings::new(options)?);
        Ok(Self(Traversal::new(open_paths(paths, &settings)?, settings)))
    }
}

impl Iterator for Inputs {
    type Item = Input;

    fn next(&mut self) -> Option<Input> {
        Some(Input { entry: self.0.next()?, settings: Arc::clone(&self.0.settings) })
    }
}

/// One container of files for each path.
pub(super) fn open_paths(
    paths: &[impl AsRef<Path>],
    settings: &Arc<Settings>,
) -> Result<Vec<Container>> {
    if paths.iter().filter(|path| path.as_ref().as_os_str() == STANDARD_INPUT).count() > 1 {
        return Err(Error::InvalidOption("standard input (-) can be read only once".into()));
    }
    paths.iter().map(|path| open_path(path.as_ref(), settings)).collect()
}

fn open_path(path: &Path, settings: &Arc<Settings>) -> Result<Container> {
    let wrap_entry =
        |entry| Container { entries: Box::new(once(entry)), filter: GlobFilter::Disabled };
    if path.as_os_str() == STANDARD_INPUT {
        return Ok(wrap_entry(open_standard_input(settings)));
    }
    let metadata = fs::metadata(path).map_err(Error::io(path))?;
    let (size, access) = (metadata.len(), ReadAccess::from_metadata(&metadata));
    // The mode of a pipe, such as one of a process substitution, says nothing about its content.
    let access = if metadata.is_file() { access } else { ReadAccess::default() };
    let location = Location::new(own_name(path), path.to_string_lossy().into(), access, size);
    let (path, settings) = (path.to_owned(), Arc::clone(settings));
    if !metadata.is_dir() {
        let format = settings.select_format(&location.id, location.depth);
        return Ok(wrap_entry(Entry { location, format, size, source: Source::File(path) }));
    }
    let walk_directory = move || -> Entries {
        match DirectoryWalker::new(&location.id, &path, &settings) {
            Ok(walker) => Box::new(walker),
            Err(error) => {
                Box::new(once(Entry::from_error(location, Format::Directory, error.into())))
            }
        }
    };
    let entries = Box::new(once_with(walk_directory).flatten());
    Ok(Container { entries, filter: GlobFilter::IncludeAndExclude })
}

fn open_standard_input(settings: &Settings) -> Entry {
    let default_format = if settings.fields.is_explicit { Format::Json } else { Format::Unknown };
    let access = read_standard_input_access().unwrap_or_default();
    Entry {
        location: Location::new(STANDARD_INPUT.into(), "standard input".into(), access, 0),
        format: settings.input_format.unwrap_or(default_format),
        size: 0,
        source: Source::StandardInput,
    }
}

/// The access of the file that standard input is redirected from, if there is one.
#[cfg(unix)]
fn read_standard_input_access() -> Option<ReadAccess> {
    use std::os::fd::AsFd;

    let descriptor = std::io::stdin().as_fd().try_clone_to_owned().ok()?;
    let metadata = fs::File::from(descriptor).metadata().ok()?;
    metadata.is_file().then(|| ReadAccess::from_metadata(&metadata))
}

#[cfg(not(unix))]
fn read_standard_input_access() -> Option<ReadAccess> {
    None
}

impl Document {
    /// Reads the one document at `path`. An archive or directory must hold exactly one.
    pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let path = path.as_ref();
        let mut inputs = Inputs::new(&[path], options)?;
        let content = match (inputs.next(), inputs.next()) {
            (Some(input), None) => return input.read().map_err(Error::Unreadable),
            (Some(_), Some(_)) => "several documents, where one is needed",
            (None, _) => "no document",
        };
        Err(Error::InvalidOption(format!("{}: holds {content}", path.display())))
    }

    /// Reads a template for documents that are read with `options`. Their `input_format` does not
    /// apply to it, unless that is `text`, and a CSV, TSV or JSON file is one text.
    pub fn read_template(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let format = Format::of_name(&own_name(path.as_ref()));
        let is_text = matches!(format, Format::Csv | Format::Tsv | Format::Json)
            || options.input_format.as_deref().and_then(Format::from_label) == Some(Format::Text);
        let input_format = is_text.then(|| "text".to_owned());
        let metadata = MetadataRules::default();
        Self::read(path, &ReadOptions { input_format, metadata, ..options.clone() })
    }
}
