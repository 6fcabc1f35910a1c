//! What the postings answer to a list of keys.

/// For each key of a lookup, the numbers of the documents that have it.
pub struct Hits {
    pub(super) documents: Vec<u32>,
    pub(super) bounds: Vec<usize>,
    pub(super) unread: Vec<(usize, u32)>,
}

impl Default for Hits {
    fn default() -> Self {
        Self { documents: Vec::new(), bounds: vec![0], unread: Vec::new() }
    }
}

impl Hits {
    /// `key` is an index into the keys that were looked up.
    #[inline]
    pub fn of(&self, key: usize) -> &[u32] {
        &self.documents[self.bounds[key]..self.bounds[key + 1]]
    }

    /// The keys whose documents were only counted, each with its count.
    pub fn unread(&self) -> impl Iterator<Item = (usize, u32)> {
        self.unread.iter().copied()
    }

    pub fn total(&self) -> usize {
        self.documents.len()
    }

    /// The hits of these keys, and then those of some more.
    pub(super) fn followed_by(mut self, later: Self) -> Self {
        let (keys, documents) = (self.bounds.len() - 1, self.documents.len());
        if keys == 0 {
            return later;
        }
        self.documents.extend(later.documents);
        self.bounds.extend(later.bounds[1..].iter().map(|bound| documents + bound));
        self.unread.extend(later.unread.into_iter().map(|(key, count)| (keys + key, count)));
        self
    }

    pub(super) fn retain(&mut self, keep: impl Fn(u32) -> bool) {
        let (mut kept, mut start) = (0, 0);
        for end in &mut self.bounds[1..] {
            for index in start..*end {
                self.documents[kept] = self.documents[index];
                kept += usize::from(keep(self.documents[index]));
            }
            start = std::mem::replace(end, kept);
        }
        self.documents.truncate(kept);
    }
}
