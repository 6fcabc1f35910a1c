//! Downloading a model into the Hugging Face cache. This is the library's only network access.

use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use hf_hub::progress::{DownloadEvent, ProgressEvent, ProgressHandler};
use hf_hub::{HFClientSync, HFResult, split_id};

use super::files::FILE_NAMES;
use crate::embedding::create_model_error;
use crate::error::Result;
use crate::work::{Preparation, PreparationStep, Progress};

const CANCELLATION_POLL_INTERVAL: Duration = Duration::from_millis(100);

/// Returns the directory and the commit of the model `id`. If the cache has all its files, no
/// request is sent. `name` is the model's name in errors.
pub fn fetch_snapshot(
    name: &str,
    id: &str,
    revision: Option<&str>,
    progress: &Progress,
) -> Result<(PathBuf, String)> {
    let is_offline = std::env::var("HF_HUB_OFFLINE")
        .is_ok_and(|value| matches!(&*value.to_lowercase(), "1" | "on" | "yes" | "true"));
    let (id, revision) = (id.to_owned(), revision.map(str::to_owned));
    let (handler, (sender, receiver)) = (DownloadHandler(progress.clone()), mpsc::channel());
    // The client blocks and cannot be cancelled, so it gets a thread that can be abandoned.
    std::thread::spawn(move || {
        let mut result = fetch_files(&id, revision.clone(), None);
        if result.is_err() && !is_offline {
            result = fetch_files(&id, revision, Some(handler));
        }
        sender.send(result).ok();
    });
    let problem = loop {
        match receiver.recv_timeout(CANCELLATION_POLL_INTERVAL) {
            Err(RecvTimeoutError::Timeout) => progress.check()?,
            Ok(Ok(snapshot)) => return Ok(snapshot),
            Ok(Err(_)) if is_offline => {
                break "it is not in the Hugging Face cache, and HF_HUB_OFFLINE is set".to_owned();
            }
            Ok(Err(error)) => break format!("the download from Hugging Face failed: {error}"),
            Err(error) => break error.to_string(),
        }
    };
    Err(create_model_error(name, problem.lines().next().unwrap_or_default()))
}

/// Without a `handler`, only the cache is read.
fn fetch_files(
    id: &str,
    mut revision: Option<String>,
    handler: Option<DownloadHandler>,
) -> HFResult<(PathBuf, String)> {
    let (owner, name) = split_id(id);
    let repository = HFClientSync::new()?.model(owner, name);
    let mut directory = PathBuf::new();
    for file_name in FILE_NAMES {
        directory = repository
            .download_file()
            .filename(file_name)
            .maybe_revision(revision)
            .local_files_only(handler.is_none())
            .maybe_progress(handler.clone().map(hf_hub::progress::Progress::new))
            .send()?;
        directory.pop();
        // A snapshot's directory is named after its commit. All files must be of that commit.
        revision = directory.file_name().map(|commit| commit.to_string_lossy().into_owned());
    }
    Ok((directory, revision.unwrap_or_default()))
}

#[derive(Clone)]
struct DownloadHandler(Progress);

impl ProgressHandler for DownloadHandler {
    fn on_progress(&self, event: &ProgressEvent) {
        let ProgressEvent::Download(event) = event else { return };
        let counts = match event {
            DownloadEvent::Start { total_bytes, .. } => Some((0, *total_bytes)),
            DownloadEvent::Progress { files } => {
                files.last().map(|file| (file.bytes_completed, file.total_bytes))
            }
            DownloadEvent::AggregateProgress { bytes_completed, total_bytes, .. } => {
                Some((*bytes_completed, *total_bytes))
            }
            DownloadEvent::Complete => None,
        };
        if let Some((completed, total)) = counts {
            let step = PreparationStep::Download;
            self.0.set_preparation(Some(Preparation { step, completed, total }));
        }
    }
}
