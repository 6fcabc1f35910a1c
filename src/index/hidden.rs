//! The documents of a segment that are being removed, or that another file also holds.

/// A set of document numbers that also counts its members below a number, in constant time.
#[derive(Clone, Default)]
pub struct Hidden {
    /// For each 64 numbers, a bit for each and the count of all members before them.
    words: Vec<(u64, u32)>,
    count: u32,
}

impl Hidden {
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn extend(&mut self, numbers: impl IntoIterator<Item = u32>) {
        for number in numbers {
            let word = number as usize / 64;
            self.words.resize(self.words.len().max(word + 1), (0, 0));
            self.words[word].0 |= 1 << (number % 64);
        }
        self.count = 0;
        for (bits, before) in &mut self.words {
            *before = self.count;
            self.count += bits.count_ones();
        }
    }

    /// What `number` becomes once the hidden documents are gone, unless it is one of them.
    #[inline]
    pub fn renumber(&self, number: u32) -> Option<u32> {
        let Some(&(bits, before)) = self.words.get(number as usize / 64) else {
            return Some(number - self.count);
        };
        let bit = 1 << (number % 64);
        (bits & bit == 0).then(|| number - before - (bits & (bit - 1)).count_ones())
    }
}
