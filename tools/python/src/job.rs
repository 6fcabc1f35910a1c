//! Running the library without the GIL, so that Ctrl-C still works.
//!
//! The work has a thread of its own and never touches Python. The calling thread waits, looks for
//! signals, and advances the user's iterable, which may be tied to that thread as a cursor is.

use std::cell::Cell;
use std::process;
use std::sync::OnceLock;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use plagindex::{Error, Progress, ReadOptions, Result};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::documents::{Item, Pending, Supply};
use crate::errors::OrRaise;
use crate::preparation::PreparationDisplay;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(30);

/// The work waits once so many results have not been taken.
const RESULTS_AHEAD: usize = 64;

/// Work on less text than this is over before Ctrl-C matters, and a thread would slow it down.
const BRIEF_TEXT_BYTES: usize = 64 << 10;

enum Event<T> {
    NeedsDocuments,
    Result(T),
}

/// The calling thread's end of running work. Dropping it stops the work.
pub struct Job<T> {
    supply: Supply,
    chunks: Sender<Vec<Item>>,
    events: Receiver<Event<T>>,
    thread: JoinHandle<Result<()>>,
    cancel: CancelOnDrop,
    process: u32,
}

struct CancelOnDrop(Progress);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// The work's end of a [`Job`].
pub struct Link<T> {
    chunks: Receiver<Vec<Item>>,
    events: SyncSender<Event<T>>,
    progress: Progress,
    /// Why the documents ended early.
    failure: Cell<Option<Error>>,
}

impl<T> Link<T> {
    pub fn send(&self, result: T) -> Result<()> {
        self.create_sender()(result)
    }

    /// A function that does what [`send`](Self::send) does, from any thread.
    pub fn create_sender(&self) -> impl Fn(T) -> Result<()> + use<T> {
        let events = self.events.clone();
        move |result| events.send(Event::Result(result)).map_err(|_| Error::Cancelled)
    }

    /// The supply's documents. If they end early the work is cancelled first, so that it cannot
    /// take a part for the whole.
    pub fn documents(&self, reading: &ReadOptions) -> impl Iterator<Item = Pending> {
        // The next chunk is asked for while this one is used.
        let ask = || drop(self.events.send(Event::NeedsDocuments));
        ask();
        let next_chunk = move || match self.chunks.recv() {
            Ok(chunk) => Some(chunk).filter(|chunk| !chunk.is_empty()).inspect(|_| ask()),
            Err(_) => self.fail(Error::Cancelled),
        };
        std::iter::from_fn(next_chunk)
            .flatten()
            .map_while(|item| item.open(reading).map_or_else(|error| self.fail(error), Some))
            .fuse()
            .flatten()
    }

    fn fail<Nothing>(&self, error: Error) -> Option<Nothing> {
        self.progress.cancel();
        self.failure.set(Some(error));
        None
    }
}

impl<T: Send + 'static> Job<T> {
    /// `progress` is the one that `work` obeys.
    pub fn start(
        supply: Supply,
        progress: Progress,
        work: impl FnOnce(&Link<T>) -> Result<()> + Send + 'static,
    ) -> PyResult<Self> {
        let (chunks, chunk_receiver) = mpsc::channel();
        let (event_sender, events) = mpsc::sync_channel(RESULTS_AHEAD);
        let link = Link {
            chunks: chunk_receiver,
            events: event_sender,
            progress: progress.clone(),
            failure: Cell::new(None),
        };
        let work = Threads::current()?.run_later(move || {
            let outcome = work(&link);
            link.failure.take().map_or(outcome, Err)
        });
        let thread = thread::Builder::new().name("plagindex".into()).spawn(work)?;
        let (cancel, process) = (CancelOnDrop(progress), process::id());
        Ok(Self { supply, chunks, events, thread, cancel, process })
    }

    /// The next result and the rest of the job. At the end, or on an error, the work has stopped.
    pub fn next(mut self, py: Python) -> PyResult<Option<(T, Self)>> {
        if self.process != process::id() {
            // Its thread and locks belong to the parent.
            std::mem::forget(self);
            return Err(PyRuntimeError::new_err("this search began before the process forked"));
        }
        let outcome = match self.serve(py) {
            Ok(Some(result)) => return Ok(Some((result, self))),
            ended => ended,
        };
        let Self { chunks, events, thread, cancel, .. } = self;
        drop((cancel, chunks, events));
        let ended = py.detach(|| thread.join());
        outcome?;
        ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic)).or_raise(py).map(|()| None)
    }

    fn serve(&mut self, py: Python) -> PyResult<Option<T>> {
        let mut display = PreparationDisplay::default();
        loop {
            py.check_signals()?;
            display.update(py, self.cancel.0.get_preparation());
            let events = &mut self.events;
            let event = events
                .try_recv()
                .or_else(|_| py.detach(move || events.recv_timeout(SIGNAL_INTERVAL)));
            match event {
                Ok(Event::Result(result)) => return Ok(Some(result)),
                // Work that has ended needs no more.
                Ok(Event::NeedsDocuments) => drop(self.chunks.send(self.supply.next_chunk(py)?)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
            }
        }
    }
}

/// Runs work that takes documents and has one result.
pub fn run_on<T: Send + 'static>(
    py: Python,
    supply: Supply,
    progress: Progress,
    work: impl FnOnce(&Link<T>) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    let job = Job::start(supply, progress, |link| link.send(work(link)?))?;
    let no_result = || PyRuntimeError::new_err("the work ended without a result");
    let (result, rest) = job.next(py)?.ok_or_else(no_result)?;
    rest.next(py).map(|_| result)
}

/// Runs work that has one result.
pub fn run<T: Send + 'static>(
    py: Python,
    progress: Progress,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> PyResult<T> {
    run_on(py, Supply::default(), progress, |_| work())
}

/// Like [`run`], for work on so many bytes of text, if that is known.
pub fn run_sized<T: Send + 'static>(
    py: Python,
    text_bytes: Option<usize>,
    progress: Progress,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> PyResult<T> {
    match text_bytes {
        Some(..BRIEF_TEXT_BYTES) => py.detach(Threads::current()?.run_later(work)).or_raise(py),
        _ => run(py, progress, work),
    }
}

/// The threads of rayon's global pool do not survive a fork, so a child needs a pool of its own.
struct Threads(Option<rayon::ThreadPool>);

impl Threads {
    fn current() -> PyResult<Self> {
        static FIRST_PROCESS: OnceLock<u32> = OnceLock::new();
        let is_child = *FIRST_PROCESS.get_or_init(process::id) != process::id();
        let pool = is_child.then(|| rayon::ThreadPoolBuilder::new().build()).transpose();
        pool.map(Self).map_err(|error| PyRuntimeError::new_err(error.to_string()))
    }

    fn run_later<T: Send>(self, work: impl FnOnce() -> T + Send) -> impl FnOnce() -> T + Send {
        move || match self.0 {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }
}
