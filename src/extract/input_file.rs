//! The files under some paths, in a form that can be distributed among machines.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::access::ReadAccess;
use super::entry::{Entry, Location, Source};
use super::error::ExtractionError;
use super::format::Format;
use super::inputs::{Inputs, open_paths};
use super::options::{ReadOptions, Settings};
use super::traversal::{Container, GlobFilter, Traversal};
use crate::error::{Error, Result};

/// A file that has been found and not opened: a document, or an archive of them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct InputFile {
    id: String,
    origin: String,
    size: u64,
    access: ReadAccess,
    filter: GlobFilter,
    /// True for a directory that could not be listed.
    is_directory: bool,
    path: Result<OsString, ExtractionError>,
}

impl InputFile {
    /// Its length in bytes.
    pub fn size(&self) -> u64 {
        self.size
    }

    fn from_entry(entry: Entry, filter: GlobFilter) -> Result<Self> {
        let Entry { location: Location { id, origin, access, .. }, format, size, source } = entry;
        let path = match source {
            Source::File(path) => Ok(path.into()),
            Source::Failed(error) => Err(error),
            _ => return Err(Error::InvalidOption(format!("{origin} is not a file"))),
        };
        let is_directory = format == Format::Directory;
        Ok(Self { id, origin, size, access, filter, is_directory, path })
    }

    fn create_entry(&self, settings: &Settings) -> Result<Entry> {
        let (size, source) = match self.path.as_ref().map(Path::new) {
            Ok(path) => {
                (fs::metadata(path).map_err(Error::io(path))?.len(), Source::File(path.to_owned()))
            }
            Err(error) => (0, Source::Failed(error.clone())),
        };
        let location = Location::new(self.id.clone(), self.origin.clone(), self.access, size);
        let format = if self.is_directory {
            Format::Directory
        } else {
            settings.select_format(&location.id, location.depth)
        };
        Ok(Entry { location, format, size, source })
    }
}

impl Inputs {
    /// The files under `paths`, in order. Standard input is not one. `options.follow_links` and
    /// `options.skip` apply here, and the other options in [`of_files`](Self::of_files).
    pub fn files(paths: &[impl AsRef<Path>], options: &ReadOptions) -> Result<Vec<InputFile>> {
        let containers = open_paths(paths, &Arc::new(Settings::new(options)?))?;
        let list_files = |Container { entries, filter }| {
            entries.map(move |entry| InputFile::from_entry(entry, filter))
        };
        containers.into_iter().flat_map(list_files).collect()
    }

    /// The documents in some of those files, under the ids that [`new`](Self::new) gives them.
    /// Fails at once if a file is missing.
    pub fn of_files(files: &[InputFile], options: &ReadOptions) -> Result<Self> {
        let settings = Arc::new(Settings::new(options)?);
        let create_container = |file: &InputFile| {
            let entries = Box::new(std::iter::once(file.create_entry(&settings)?));
            Ok(Container { entries, filter: file.filter })
        };
        let containers = files.iter().map(create_container).collect::<Result<_>>()?;
        Ok(Self(Traversal::new(containers, settings)))
    }
}
