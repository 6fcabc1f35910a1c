//! Standard output, messages, the progress bar and Ctrl-C.

use std::fmt::Arguments;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use plagindex::report::printable;
use plagindex::{Error, Inputs, Progress, ReadOptions, Result};

use crate::preparation::PreparationDisplay;

/// Work that ends sooner shows no bar.
const FIRST_TICK: Duration = Duration::from_millis(300);
const TICK: Duration = Duration::from_millis(100);

/// How long interrupted work gets to tidy up. It may be stuck reading a pipe.
const TIDYING_TIME: Duration = Duration::from_secs(2);

static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// Writes a command's result to standard output.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    write(&mut out).and_then(|()| out.flush()).map_err(io_error(Path::new("standard output")))
}

pub fn io_error(path: &Path) -> impl Fn(io::Error) -> Error {
    move |source| Error::Io { path: path.to_owned(), source }
}

/// Writes one line to standard error. Names in it cannot command the terminal.
pub fn say(message: Arguments) {
    let line = format!("plagindex: {}\n", printable(&message.to_string()));
    // With standard error closed there is nobody left to tell.
    above_bar(|| io::stderr().write_all(line.as_bytes())).ok();
}

/// Runs `write` with the progress bar out of its way.
pub fn above_bar<T>(write: impl FnOnce() -> T) -> T {
    match BAR.lock().ok().and_then(|bar| bar.clone()) {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

/// A handle that Ctrl-C cancels, for work that has temporary files to remove.
pub fn interruptible() -> Progress {
    let progress = Progress::default();
    let cancelled = progress.clone();
    let handler = move || {
        cancelled.cancel();
        std::thread::sleep(TIDYING_TIME);
        std::process::exit(crate::INTERRUPTED.into());
    };
    // This fails where the signal is ignored, as under nohup, and then it should stay so.
    ctrlc::try_set_handler(handler).ok();
    progress
}

/// How many documents lie under `paths`, unless counting them would use them up.
pub fn count(
    paths: &[PathBuf],
    reading: &ReadOptions,
) -> impl FnOnce() -> Option<u64> + Send + use<> {
    let (paths, reading) = (paths.to_vec(), reading.clone());
    move || {
        paths.iter().all(|path| path.is_dir() || path.is_file()).then_some(())?;
        Some(Inputs::new(&paths, &reading).ok()?.count() as u64)
    }
}

/// Runs `work`, with a bar if it takes long on a terminal, and a word if it has to wait.
pub fn watch<T>(
    progress: &Progress,
    total: impl FnOnce() -> Option<u64> + Send + 'static,
    work: impl FnOnce() -> T,
) -> T {
    let (done, finished) = mpsc::channel::<()>();
    let start = progress.documents();
    let show = move || {
        let (mut total, mut was_waiting, mut pause) = (Some(total), false, FIRST_TICK);
        let (mut bar, mut preparation) = (None, PreparationDisplay::default());
        while finished.recv_timeout(std::mem::replace(&mut pause, TICK))
            == Err(RecvTimeoutError::Timeout)
        {
            if progress.is_waiting() && !std::mem::replace(&mut was_waiting, true) {
                say(format_args!("waiting for another writer of this index"));
            }
            if preparation.update(progress.get_preparation()) {
                continue;
            }
            bar =
                bar.or_else(|| total.take().filter(|_| io::stderr().is_terminal()).map(start_bar));
            bar.iter().for_each(|bar| bar.set_position(progress.documents() - start));
        }
        bar.iter().for_each(ProgressBar::finish_and_clear);
    };
    std::thread::scope(|scope| {
        scope.spawn(show);
        let _done = done;
        work()
    })
}

fn start_bar(total: impl FnOnce() -> Option<u64> + Send + 'static) -> ProgressBar {
    let style = |template| {
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar())
    };
    let bar =
        ProgressBar::no_length().with_style(style("{spinner} {human_pos} documents, {elapsed}"));
    if let Ok(mut shared) = BAR.lock() {
        *shared = Some(bar.clone());
    }
    let counted = bar.clone();
    std::thread::spawn(move || {
        if let Some(total) = total() {
            counted.set_length(total);
            counted.set_style(style(
                "{spinner} {wide_bar} {human_pos}/{human_len} documents, {elapsed}",
            ));
        }
    });
    bar
}
