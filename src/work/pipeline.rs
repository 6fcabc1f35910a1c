//! A parallel map whose results arrive in order, with a bound on the work in flight.

use std::collections::VecDeque;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, TryRecvError};

use super::Progress;
use crate::error::{Error, Result};

/// Small items travel together, so that waking a thread costs little beside the work.
const TASK_WEIGHT: u64 = 512 << 10;

/// What an item weighs at least, for all that is allocated beside its text.
const ITEM_WEIGHT: u64 = 2 << 10;

/// More than this in flight for each thread only makes caches colder.
const WEIGHT_PER_THREAD: u64 = 8 << 20;

pub struct Pipeline<'a> {
    /// The most that the items in flight may weigh together. A heavier item goes alone.
    pub max_weight: u64,
    pub progress: &'a Progress,
}

impl<'a> Pipeline<'a> {
    /// For work whose memory the user has put no bound on.
    pub fn new(progress: &'a Progress) -> Self {
        Self { max_weight: u64::MAX, progress }
    }

    /// Runs `work` on rayon's threads. `items` and `sink` stay on the calling thread.
    pub fn run<T: Send, R: Send>(
        &self,
        items: impl IntoIterator<Item = T>,
        weigh: impl Fn(&T) -> u64,
        work: impl Fn(T) -> Result<R> + Sync,
        mut sink: impl FnMut(R) -> Result<()>,
    ) -> Result<()> {
        let mut items = items.into_iter().fuse();
        let first_two = [items.next(), items.next()];
        if let [only, None] = first_two {
            // No thread is started for one item.
            only.map(|item| sink(work(item)?)).transpose()?;
            return self.progress.check();
        }
        let abandoned = AtomicBool::new(false);
        let work = |item| {
            self.progress.check()?;
            if abandoned.load(Relaxed) { Err(Error::Cancelled) } else { work(item) }
        };
        let threads = rayon::current_num_threads() as u64;
        let max_weight = self.max_weight.min(WEIGHT_PER_THREAD * threads);
        let mut items = first_two.into_iter().flatten().chain(items).peekable();
        rayon::in_place_scope(|scope| {
            let mut running: VecDeque<(u64, Receiver<Vec<Result<R>>>)> = VecDeque::new();
            let (mut in_flight, mut started) = (0u64, 0);
            let mut drive = || loop {
                while let Some(next) = items.peek() {
                    let total = in_flight.saturating_add(weigh(next));
                    let idle_thread = (running.len() as u64) < threads && total <= self.max_weight;
                    if !(running.is_empty() || idle_thread || total <= max_weight) {
                        break;
                    }
                    // The first tasks are small, so that a few items still reach every thread.
                    let full = TASK_WEIGHT.min(max_weight / 4).min(started / (4 * threads) + 1);
                    let (mut task, mut weight) = (Vec::new(), 0u64);
                    while let Some(item) =
                        items.next_if(|item| task.is_empty() || weight + weigh(item) < full)
                    {
                        weight += weigh(&item).clamp(ITEM_WEIGHT, u64::from(u32::MAX));
                        task.push(item);
                    }
                    let (send, receive) = mpsc::sync_channel(1);
                    let work = &work;
                    scope.spawn(move |_| drop(send.send(task.into_iter().map(work).collect())));
                    running.push_back((weight, receive));
                    in_flight += weight;
                    started += weight;
                }
                let Some((weight, results)) = running.pop_front() else {
                    return self.progress.check();
                };
                wait(&results)?.into_iter().try_for_each(|result| sink(result?))?;
                in_flight -= weight;
            };
            drive().inspect_err(|_| abandoned.store(true, Relaxed))
        })
    }
}

/// A caller on one of rayon's own threads must help, or a pool of one would wait for itself.
fn wait<R>(results: &Receiver<R>) -> Result<R> {
    loop {
        match results.try_recv() {
            Ok(results) => return Ok(results),
            Err(TryRecvError::Empty) if rayon::yield_now() == Some(rayon::Yield::Executed) => {}
            // Only a panic drops a sender early, and the scope passes that panic on.
            Err(_) => return results.recv().map_err(|_| Error::Cancelled),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_the_order_and_the_bound_in_any_pool() {
        for threads in [1, 3] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| {
                let taken = std::cell::Cell::new(0);
                let mut seen = Vec::new();
                let items = (0..500u64).inspect(|_| taken.set(taken.get() + 1));
                let sink = |item| {
                    seen.push(item);
                    assert!(taken.get() - seen.len() <= 16);
                    Ok(())
                };
                let pipeline = Pipeline { max_weight: 100_000, progress: &Progress::default() };
                pipeline.run(items, |_| 10_000, |item| Ok(item * 2), sink).unwrap();
                assert!(seen.into_iter().eq((0..500).map(|item| item * 2)));
            });
        }
    }
}
