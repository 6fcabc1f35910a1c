//! Gathering a stream into batches, for work that reads a whole index once for many documents.

use crate::error::Result;

/// Collects items until they weigh enough, and then hands them to `flush`.
pub struct Batches<T, F> {
    max_weight: u64,
    flush: F,
    items: Vec<T>,
    weight: u64,
}

impl<T, F: FnMut(Vec<T>) -> Result<()>> Batches<T, F> {
    /// An item that is heavier than `max_weight` goes alone.
    pub fn new(max_weight: u64, flush: F) -> Self {
        Self { max_weight, flush, items: Vec::new(), weight: 0 }
    }

    pub fn push(&mut self, weight: u64, item: T) -> Result<()> {
        if self.weight + weight > self.max_weight {
            self.flush()?;
        }
        self.items.push(item);
        self.weight += weight;
        Ok(())
    }

    /// Hands over what has been collected, if anything.
    pub fn flush(&mut self) -> Result<()> {
        self.weight = 0;
        if self.items.is_empty() { Ok(()) } else { (self.flush)(std::mem::take(&mut self.items)) }
    }
}
