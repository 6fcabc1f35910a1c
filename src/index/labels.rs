//! The ids and origins of incoming documents, spilled, to find two with one id.

use super::output::Output;
use super::runs::Runs;
use super::segment_writer::{Budget, KeyRange};
use super::spill::Spill;
use crate::analysis::radix;
use crate::error::{Error, Result};
use crate::format::postings::key_of;

pub struct Labels<'a> {
    /// Each document's id, then its origin.
    strings: Spill<'a>,
    /// Where each of those strings starts, as a `u64`.
    starts: Spill<'a>,
    count: u64,
    /// The keys of all ids, and of the ids that go into the index.
    all: Runs<'a>,
    stored: Runs<'a>,
}

impl<'a> Labels<'a> {
    pub fn new(output: &Output<'a>) -> Self {
        let runs = || Runs::new(output.spill(), usize::MAX);
        Self {
            strings: output.spill(),
            starts: output.spill(),
            count: 0,
            all: runs(),
            stored: runs(),
        }
    }

    pub fn push(&mut self, id: &str, origin: &str, is_stored: bool) -> Result<()> {
        for string in [id, origin] {
            self.starts.push(&self.strings.len().to_ne_bytes())?;
            self.strings.push(string.as_bytes())?;
        }
        self.count += 1;
        self.all.push(vec![key_of(id)])?;
        if is_stored { self.stored.push(vec![key_of(id)]) } else { Ok(()) }
    }

    /// The names of the stored documents, if all ids differ.
    pub fn finish(mut self, budget: Budget) -> Result<Runs<'a>> {
        self.starts.push(&self.strings.len().to_ne_bytes())?;
        self.all.end_run()?;
        self.stored.end_run()?;
        let check = |range: KeyRange| {
            let pairs = range.sorted(|keys, pairs| self.all.collect(keys, pairs))?;
            radix::runs(&pairs)
                .filter(|run| run.len() > 1)
                .try_for_each(|run| self.check_distinct(run))
        };
        budget.for_each_range(self.count, self.all.count(), check, Ok)?;
        Ok(self.stored)
    }

    fn check_distinct(&self, same_key: &[u64]) -> Result<()> {
        let mut seen = std::collections::HashMap::new();
        for document in same_key.iter().map(|&pair| u64::from(radix::value(pair))) {
            let id = self.string(2 * document)?;
            if let Some(first) = seen.insert(id.clone(), document) {
                return Err(Error::DuplicateId {
                    id,
                    first: self.string(2 * first + 1)?,
                    second: self.string(2 * document + 1)?,
                });
            }
        }
        Ok(())
    }

    fn string(&self, index: u64) -> Result<String> {
        let bounds = self.starts.read(8 * index..8 * (index + 2))?;
        let bound = |side: usize| u64::from_ne_bytes(bounds.as_chunks().0[side]);
        Ok(String::from_utf8_lossy(&self.strings.read(bound(0)..bound(1))?).into_owned())
    }
}
