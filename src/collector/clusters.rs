//! Clusters: the connected components of the documents that share passages.

/// A union-find structure in which the root of a set is its lowest document.
pub struct ClusterSet {
    parents: Vec<usize>,
}

impl ClusterSet {
    pub fn new(document_count: usize) -> Self {
        Self { parents: (0..document_count).collect() }
    }

    pub fn link_documents(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find_root(a), self.find_root(b));
        self.parents[a.max(b)] = a.min(b);
    }

    /// Each linked document's cluster. They are numbered from 1, in the order of their roots.
    pub fn assign_numbers(&self) -> Vec<Option<u32>> {
        let mut is_linked = vec![false; self.parents.len()];
        for (document, &parent) in
            self.parents.iter().enumerate().filter(|(it, parent)| it != *parent)
        {
            (is_linked[document], is_linked[parent]) = (true, true);
        }
        let (mut numbers, mut cluster_count) = (Vec::with_capacity(is_linked.len()), 0);
        for (document, &parent) in self.parents.iter().enumerate() {
            if parent == document {
                cluster_count += u32::from(is_linked[document]);
                numbers.push(is_linked[document].then_some(cluster_count));
            } else {
                numbers.push(numbers[parent]);
            }
        }
        numbers
    }

    /// Halves the path that it follows.
    fn find_root(&mut self, mut document: usize) -> usize {
        while self.parents[document] != document {
            self.parents[document] = self.parents[self.parents[document]];
            document = self.parents[document];
        }
        document
    }
}
