//! Writes many files into one directory, each under a unique and portable name.

use std::collections::HashMap;
use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::ReadAccess;
use super::escape::is_disruptive;
use super::file::{InputPaths, OutputFile, read_prefix};
use super::permissions::{
    create_private_directory, create_private_file, get_common_access, probe_file_permissions,
    publish_directory, update_permissions,
};
use crate::error::{Error, Result};

/// File systems allow 255 bytes, including the counter and the extension.
const MAX_STEM_BYTES: usize = 200;

pub(super) struct OutputDirectory {
    path: PathBuf,
    inputs: InputPaths,
    is_output: fn(&str) -> bool,
    /// How often each stem was reserved, keyed by its case-folded and normalized form.
    stem_counts: HashMap<String, u32>,
    /// Whether this run created the directory. An existing one keeps its permissions.
    is_new: bool,
    input_access: ReadAccess,
    /// The intersection over the inputs and all files written so far.
    common_access: ReadAccess,
    /// The probed permissions of a new file, for the most recent restricted access.
    cached_permissions: Option<(ReadAccess, Permissions)>,
}

impl OutputDirectory {
    /// A new directory is accessible only to its owner until [`finish`](Self::finish), because its
    /// file names are document ids.
    pub fn create(path: &Path, inputs: &[PathBuf], is_output: fn(&str) -> bool) -> Result<Self> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_dir()) {
            let reason = "it is a file, and this output is a directory";
            return Err(Error::would_overwrite(path, reason));
        }
        let (input_access, inputs) = (get_common_access(inputs), InputPaths::new(inputs));
        inputs.reject_input(path)?;
        create_private_directory(path).map_err(Error::io(path))?;
        Ok(Self {
            path: path.to_owned(),
            inputs,
            is_output,
            stem_counts: HashMap::new(),
            is_new: existing.is_none(),
            input_access,
            common_access: input_access,
            cached_permissions: None,
        })
    }

    /// A file name like `stem.extension` that this run has not reserved before.
    pub fn reserve_name(&mut self, stem: &str, extension: &str) -> String {
        let stem = sanitize_stem(stem);
        let key = match stem.is_ascii() {
            true => stem.to_ascii_uppercase(),
            false => stem.to_lowercase().to_uppercase().nfkd().collect(),
        };
        let count = self.stem_counts.entry(key).or_default();
        *count += 1;
        match *count {
            1 => [&stem, extension].join("."),
            // A sanitized stem has no tilde, so this cannot collide with another document's name.
            count => format!("{stem}~{count}.{extension}"),
        }
    }

    /// Fails if `write_file` would reject `name`.
    pub fn check_writable(&self, name: &str) -> Result<()> {
        let path = self.path.join(name);
        match fs::symlink_metadata(&path) {
            Ok(existing) => self.open_existing(&path, &existing).map(drop),
            Err(_) => Ok(()),
        }
    }

    pub fn get_common_access(&self) -> ReadAccess {
        self.common_access
    }

    /// Writes the file of a reserved `name`, restricted to `access` and to that of the inputs.
    pub fn write_file(&mut self, name: &str, content: &[u8], access: ReadAccess) -> Result<()> {
        let (path, access) = (self.path.join(name), access.intersect(self.input_access));
        self.common_access = self.common_access.intersect(access);
        match self.create_new_file(&path, access) {
            Ok(mut file) => file.write_all(content).map_err(|error| {
                // A truncated file would look complete. The write error is the one to report.
                let _ = fs::remove_file(&path);
                Error::io(&path)(error)
            }),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                self.replace_file(&path, content, access)
            }
            Err(error) => Err(Error::io(&path)(error)),
        }
    }

    /// Sets the final permissions of a directory that this run created.
    pub fn finish(self) -> Result<()> {
        if !self.is_new {
            return Ok(());
        }
        publish_directory(&self.path, self.common_access).map_err(Error::io(&self.path))
    }

    fn create_new_file(&mut self, path: &Path, access: ReadAccess) -> io::Result<File> {
        if access == ReadAccess::Everyone {
            return File::create_new(path);
        }
        let permissions = match self.cached_permissions.take() {
            Some((cached_access, permissions)) if cached_access == access => permissions,
            _ => probe_file_permissions(&self.path, None, access)?,
        };
        self.cached_permissions = Some((access, permissions.clone()));
        let file = create_private_file(path)?;
        update_permissions(&file, permissions)?;
        Ok(file)
    }

    fn replace_file(&self, path: &Path, content: &[u8], access: ReadAccess) -> Result<()> {
        let existing = fs::symlink_metadata(path).map_err(Error::io(path))?;
        let length = content.len() as u64;
        if existing.is_file()
            && existing.len() == length
            && read_prefix(path, length)? == content
            && File::open(path).and_then(|file| access.restrict_file(&file)).is_ok()
        {
            return Ok(());
        }
        let mut file = self.open_existing(path, &existing)?;
        file.restrict_access(access);
        file.write_all(content).map_err(Error::io(path))?;
        file.commit()
    }

    fn open_existing(&self, path: &Path, existing: &fs::Metadata) -> Result<OutputFile> {
        if !existing.is_file() {
            return Err(Error::would_overwrite(path, "it is a link, a directory or a device"));
        }
        OutputFile::replace(path, existing, &self.inputs, self.is_output)
    }
}

/// A stem that is not hidden, has no path separator and is valid on Linux, macOS and Windows.
fn sanitize_stem(stem: &str) -> String {
    // Long ids tend to share a prefix, so the suffix is kept.
    let suffix = &stem[stem.ceil_char_boundary(stem.len().saturating_sub(MAX_STEM_BYTES))..];
    let is_unsafe = |c: char| {
        is_disruptive(c) || matches!(c, '/' | '\\' | ':' | '*' | '?' | '"' | '<' | '>' | '|' | '~')
    };
    let stem = suffix.replace(is_unsafe, "_");
    let base_name = stem.split('.').next().unwrap_or_default();
    match base_name.is_empty() || base_name.starts_with(['-', ' ']) || is_windows_device(base_name)
    {
        true => format!("_{stem}"),
        false => stem,
    }
}

fn is_windows_device(name: &str) -> bool {
    let base = name.trim_end().trim_end_matches(|c: char| c.is_numeric());
    ["con", "prn", "aux", "nul", "com", "lpt"]
        .iter()
        .any(|device| base.eq_ignore_ascii_case(device))
}
