//! Telling the kernel how a mapped index is read, which decides what a cold disk must deliver.
//!
//! By default a page fault reads hundreds of kilobytes, so a short query would read most of the
//! postings. A mapping therefore starts in random mode, where a fault reads one page. It returns to
//! the default once its single reads have cost about as much as reading the file, or a scan begins.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use memmap2::Mmap;

use super::file::Mapping;
use crate::format::section::Checked;

/// A disk reads about this many bytes sequentially in the time of one random read.
const BYTES_PER_RANDOM_READ: usize = 256 << 10;

/// A shorter range is left to page faults.
const MIN_PRELOAD_BYTES: usize = 8 << 10;

/// Linux truncates a request to the device's readahead window, whose default is this.
const MAX_PRELOAD_BYTES: usize = 128 << 10;

#[derive(Clone, Copy)]
enum Advice {
    Normal,
    Random,
    WillNeed,
}

/// The number of random reads that remain before a mapping leaves random mode.
pub struct RandomReadBudget(AtomicUsize);

impl RandomReadBudget {
    /// Puts `bytes` in random mode.
    pub fn new(bytes: &Mmap) -> Self {
        let read_count = bytes.len() / BYTES_PER_RANDOM_READ;
        if read_count > 0 {
            advise_range(bytes, Advice::Random, 0..bytes.len());
        }
        Self(read_count.into())
    }
}

impl Mapping {
    /// Announces `read_count` reads at scattered offsets.
    pub fn expect_random_reads(&self, read_count: usize) {
        let subtract_reads = |left: usize| (left > 0).then(|| left.saturating_sub(read_count));
        if self
            .budget
            .0
            .try_update(Relaxed, Relaxed, subtract_reads)
            .is_ok_and(|left| left <= read_count)
        {
            advise_range(&self.bytes, Advice::Normal, 0..self.bytes.len());
        }
    }

    /// Announces that much of the file will be read.
    pub fn expect_scan(&self) {
        self.expect_random_reads(usize::MAX);
    }

    /// Announces that all of `part` will be read, and starts to read it with its checksums.
    pub fn expect_read(&self, part: Checked) {
        if self.budget.0.load(Relaxed) == 0 {
            return;
        }
        for range in part.get_file_ranges().into_iter().filter(|it| it.len() >= MIN_PRELOAD_BYTES) {
            for start in range.clone().step_by(MAX_PRELOAD_BYTES) {
                let end = range.end.min(start + MAX_PRELOAD_BYTES);
                advise_range(&self.bytes, Advice::WillNeed, start..end);
            }
        }
        self.expect_random_reads(1);
    }
}

/// Advice changes no result, so a failure is ignored.
#[cfg(unix)]
fn advise_range(bytes: &Mmap, advice: Advice, range: Range<usize>) {
    let advice = match advice {
        Advice::Normal => memmap2::Advice::Normal,
        Advice::Random => memmap2::Advice::Random,
        Advice::WillNeed => memmap2::Advice::WillNeed,
    };
    bytes.advise_range(advice, range.start, range.len()).ok();
}

#[cfg(not(unix))]
fn advise_range(_: &Mmap, _: Advice, _: Range<usize>) {}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use crate::index::tests::scenarios::{Stage, documents};
    use crate::{BuildOptions, Grams, Index, Progress};

    /// Asks the kernel, which lists the flag `rr` for a mapping in random mode.
    fn is_in_random_mode(index: &Index) -> bool {
        let address = format!("\n{:08x}-", index.files[0].mapping.bytes.as_ptr().addr());
        let mappings = std::fs::read_to_string("/proc/self/smaps").unwrap();
        let mut lines = mappings.split_once(&address).unwrap().1.lines();
        lines.find(|line| line.starts_with("VmFlags:")).unwrap().contains(" rr")
    }

    #[test]
    fn random_mode_lasts_until_many_reads_or_a_scan() {
        let stage = Stage::new(None);
        let options = BuildOptions { grams: Grams::Bytes, ..BuildOptions::default() };
        crate::build(&stage.path, documents(0..20, 2000), &options).unwrap();
        let [queried, verified] = [(); 2].map(|()| Index::open(&stage.path).unwrap());
        queried.list().unwrap();
        let text = queried.document("3").unwrap().text;
        assert!(is_in_random_mode(&queried) && is_in_random_mode(&verified));
        queried.query(&text[..1000]).unwrap();
        verified.verify_checksums(&Progress::default()).unwrap();
        assert!(!is_in_random_mode(&queried) && !is_in_random_mode(&verified));
    }
}
