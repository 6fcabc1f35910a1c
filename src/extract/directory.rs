//! The files under a directory, depth first, in the byte order of their names.

use std::collections::HashSet;
use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use super::access::ReadAccess;
use super::entry::{Entry, Location, Source};
use super::error::ExtractionError;
use super::format::Format;
use super::names::{child_id, id_part};
use super::options::Settings;
use super::visibility::{Visibility, classify_file, create_hidden_error, is_tool_directory};
use crate::error::{Cause, Parameter};

pub struct DirectoryWalker {
    walk: walkdir::IntoIter,
    root: PathBuf,
    root_id: String,
    /// The directories from the root down to the current entry.
    ancestors: Vec<ResolvedPath>,
    /// The canonical form of `ReadOptions::skip`, and of the metadata files.
    skipped_paths: Vec<PathBuf>,
    /// Directories that link to each other have exponentially many paths, even without a loop.
    followed_directories: HashSet<PathBuf>,
    settings: Arc<Settings>,
}

struct ResolvedPath {
    canonical_path: PathBuf,
    /// Intersected with the access of the directories that lead to it.
    access: ReadAccess,
}

impl DirectoryWalker {
    pub fn new(root_id: &str, root: &Path, settings: &Arc<Settings>) -> io::Result<Self> {
        let walk = WalkDir::new(root)
            .min_depth(1)
            .follow_links(settings.options.follow_links)
            .sort_by(|a, b| a.file_name().as_encoded_bytes().cmp(b.file_name().as_encoded_bytes()));
        let access = ReadAccess::from_metadata(&fs::metadata(root)?);
        let skip = settings.options.skip.iter().chain(settings.options.metadata.get_paths());
        Ok(Self {
            walk: walk.into_iter(),
            root: root.to_owned(),
            root_id: root_id.to_owned(),
            ancestors: vec![ResolvedPath { canonical_path: root.canonicalize()?, access }],
            skipped_paths: skip.filter_map(|path| canonicalize_output(path)).collect(),
            followed_directories: HashSet::new(),
            settings: Arc::clone(settings),
        })
    }

    /// Returns the entry to read or report. Pushes a directory to enter onto `ancestors`.
    fn visit_entry(&mut self, entry: &DirEntry) -> io::Result<Option<Entry>> {
        let (path, is_link) = (entry.path(), entry.path_is_symlink());
        let metadata = fs::metadata(path)?;
        let resolved = self.resolve_path(entry, &metadata)?;
        let target = &resolved.canonical_path;
        if self.is_skipped(target) {
            return Ok(None);
        }
        let follows_links = self.settings.options.follow_links;
        let error = if metadata.is_dir() {
            let id = child_id(&self.root_id, &self.format_relative_path(path));
            let is_loop = || self.ancestors.iter().any(|parent| parent.canonical_path == *target);
            if entry.file_name().to_str().is_some_and(is_tool_directory)
                || self.settings.is_excluded(&id)
                || is_link && follows_links && is_loop()
            {
                return Ok(None);
            } else if is_link && !follows_links {
                Some(create_link_error())
            } else if is_link && !self.followed_directories.insert(target.clone()) {
                let reason = "a symbolic link to a directory that was read through another link";
                Some(ExtractionError::new(Cause::Inaccessible, reason))
            } else {
                self.ancestors.push(resolved);
                return Ok(None);
            }
        } else if is_link && !follows_links && !target.starts_with(self.get_canonical_root()) {
            Some(create_link_error())
        } else if !metadata.is_file() {
            let reason = "a pipe, socket or device is read only if it is given as an input";
            Some(ExtractionError::new(Cause::Unsupported, reason))
        } else {
            None
        };
        let source = error.map_or_else(|| Source::File(path.to_owned()), Source::Failed);
        Ok(self.create_entry(path, metadata.is_dir(), metadata.len(), resolved.access, source))
    }

    fn resolve_path(&self, entry: &DirEntry, metadata: &Metadata) -> io::Result<ResolvedPath> {
        let parent = &self.ancestors[self.ancestors.len() - 1];
        let mut access = parent.access.intersect(ReadAccess::from_metadata(metadata));
        if !entry.path_is_symlink() {
            let canonical_path = parent.canonical_path.join(entry.file_name());
            return Ok(ResolvedPath { canonical_path, access });
        }
        let canonical_path = entry.path().canonicalize()?;
        // A private directory also protects a target that is reached through a link.
        let target_parents = canonical_path.ancestors().skip(1);
        for directory in target_parents.take_while(|it| !parent.canonical_path.starts_with(it)) {
            access = access.intersect(ReadAccess::from_metadata(&fs::metadata(directory)?));
        }
        Ok(ResolvedPath { canonical_path, access })
    }

    fn get_canonical_root(&self) -> &Path {
        &self.ancestors[0].canonical_path
    }

    /// An output directory that contains the root does not hide it.
    fn is_skipped(&self, canonical_path: &Path) -> bool {
        self.skipped_paths.iter().any(|skipped| {
            canonical_path.starts_with(skipped) && !self.get_canonical_root().starts_with(skipped)
        })
    }

    fn format_relative_path(&self, path: &Path) -> String {
        let components = path.strip_prefix(&self.root).unwrap_or(path).iter();
        components.map(|name| id_part(name.as_encoded_bytes())).collect::<Vec<_>>().join("/")
    }

    /// `None` for a file that cannot be a submission.
    fn create_entry(
        &self,
        path: &Path,
        is_directory: bool,
        size: u64,
        access: ReadAccess,
        source: Source,
    ) -> Option<Entry> {
        let relative_path = self.format_relative_path(path);
        let source = match classify_file(&relative_path, size) {
            _ if is_directory => source,
            Visibility::Visible => source,
            Visibility::Hidden => Source::Failed(create_hidden_error()),
            Visibility::Ignored => return None,
        };
        let id = match relative_path.as_str() {
            "" => self.root_id.clone(),
            relative_path => child_id(&self.root_id, relative_path),
        };
        let location = Location::new(id, path.to_string_lossy().into_owned(), access, size);
        let format = if is_directory {
            Format::Directory
        } else {
            self.settings.select_format(&location.id, location.depth)
        };
        Some(Entry { location, format, size, source })
    }

    fn create_error_entry(&self, path: &Path, error: ExtractionError) -> Option<Entry> {
        self.create_entry(path, path.is_dir(), 0, ReadAccess::default(), Source::Failed(error))
    }
}

impl Iterator for DirectoryWalker {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        loop {
            let entry = match self.walk.next()? {
                Ok(entry) => {
                    self.ancestors.truncate(entry.depth());
                    let result = self.visit_entry(&entry);
                    if entry.file_type().is_dir() && self.ancestors.len() == entry.depth() {
                        self.walk.skip_current_dir();
                    }
                    result
                        .unwrap_or_else(|error| self.create_error_entry(entry.path(), error.into()))
                }
                Err(error) => {
                    let reason = error.io_error().map_or_else(
                        || "a symbolic link to a directory that contains it".to_owned(),
                        io::Error::to_string,
                    );
                    let path = error.path().unwrap_or(&self.root);
                    self.create_error_entry(path, ExtractionError::new(Cause::Inaccessible, reason))
                }
            };
            if entry.is_some() {
                return entry;
            }
        }
    }
}

fn create_link_error() -> ExtractionError {
    ExtractionError::new(Cause::Inaccessible, "a symbolic link that is not followed")
        .with_parameter(Parameter::FollowLinks)
}

/// The canonical path, also of an output that does not exist yet.
fn canonicalize_output(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().or_else(|| {
        let absolute_path = std::path::absolute(path).ok()?;
        Some(canonicalize_output(absolute_path.parent()?)?.join(absolute_path.file_name()?))
    })
}
