//! Finding the files of a model, in a directory or in the Hugging Face cache.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use memmap2::Mmap;
use xxhash_rust::xxh3::xxh3_128;

use super::download::fetch_snapshot;
use crate::embedding::create_model_error;
use crate::error::{Error, Result};
use crate::work::Progress;

pub const CONFIG: &str = "config.json";
pub const TOKENIZER: &str = "tokenizer.json";
pub const WEIGHTS: &str = "model.safetensors";
pub const FILE_NAMES: [&str; 3] = [CONFIG, TOKENIZER, WEIGHTS];

#[derive(PartialEq)]
pub enum ModelLocation {
    /// The modification times distinguish a model that was replaced since it was loaded.
    Directory {
        path: PathBuf,
        modified: [Option<SystemTime>; 3],
    },
    Hub {
        id: String,
        revision: Option<String>,
    },
}

impl ModelLocation {
    /// `name` is a directory, `owner/name` or `owner/name@revision`.
    pub fn parse(name: &str) -> Result<Self> {
        if Path::new(name).is_dir() {
            let path = std::path::absolute(name).map_err(Error::io(name.as_ref()))?;
            let modified = FILE_NAMES.map(|file| path.join(file).metadata().ok()?.modified().ok());
            return Ok(Self::Directory { path, modified });
        }
        let (id, revision) = name.split_once('@').map_or((name, None), |it| (it.0, Some(it.1)));
        let is_valid = |part: &str| {
            part.starts_with(|it: char| it.is_ascii_alphanumeric())
                && part.chars().all(|it| it.is_ascii_alphanumeric() || "-_.".contains(it))
        };
        match id.split_once('/') {
            Some((owner, repository))
                if is_valid(owner) && is_valid(repository) && revision.is_none_or(is_valid) =>
            {
                Ok(Self::Hub { id: id.to_owned(), revision: revision.map(str::to_owned) })
            }
            _ => Err(create_model_error(
                name,
                "it is neither a directory nor a Hugging Face id of the form owner/name",
            )),
        }
    }
}

pub struct ModelFiles {
    /// The name by which exactly these files are found again.
    pub name: String,
    pub config: Vec<u8>,
    pub tokenizer: Vec<u8>,
    pub weights: Mmap,
}

impl ModelFiles {
    /// `name` is the model's name in errors.
    pub fn open(name: &str, location: &ModelLocation, progress: &Progress) -> Result<Self> {
        let (directory, exact_name) = match location {
            ModelLocation::Directory { path, .. } => (path.clone(), path.display().to_string()),
            ModelLocation::Hub { id, revision } => {
                let (directory, commit) = fetch_snapshot(name, id, revision.as_deref(), progress)?;
                (directory, format!("{id}@{commit}"))
            }
        };
        let fail = |file| move |error| create_model_error(name, format_args!("{file}: {error}"));
        let read = |file| std::fs::read(directory.join(file)).map_err(fail(file));
        Ok(Self {
            name: exact_name,
            config: read(CONFIG)?,
            tokenizer: read(TOKENIZER)?,
            weights: map_file(&directory.join(WEIGHTS)).map_err(fail(WEIGHTS))?,
        })
    }

    /// The hash that `format-spec/` defines.
    pub fn compute_hash(&self) -> u128 {
        let files = [&self.config[..], &self.tokenizer, &self.weights];
        xxh3_128(files.map(|bytes| xxh3_128(bytes).to_le_bytes()).as_flattened())
    }
}

#[allow(unsafe_code)]
pub fn map_file(path: &Path) -> io::Result<Mmap> {
    // SAFETY: the mapping is read-only, and both the Hugging Face cache and the token table cache
    // replace a file by renaming. Other programs must not modify it in place, as for an index.
    unsafe { Mmap::map(&File::open(path)?) }
}
