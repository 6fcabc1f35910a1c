//! The n-grams of a batch within one range of keys, and the sources that may have them.

use crate::analysis::radix;
use crate::analysis::{Gram, GramArray};
use crate::baselines::kernel::Embedding;
use crate::error::Result;
use crate::format::bits;
use crate::index::Index;
use crate::index::{DocAddress, Segment};

/// For each segment, the column of each document number.
pub struct Columns<'a> {
    segments: Vec<(&'a Segment, Vec<u32>)>,
    count: u64,
}

impl<'a> Columns<'a> {
    pub fn new(index: &'a Index, positions: impl Iterator<Item = DocAddress<'a>> + Clone) -> Self {
        let number = |segment: &'a Segment| {
            let mut columns = vec![0; segment.number_limit() as usize];
            for (position, column) in positions.clone().zip(0..) {
                if std::ptr::eq(position.segment, segment) {
                    columns[position.number as usize] = column;
                }
            }
            (segment, columns)
        };
        Self { segments: index.segments().map(number).collect(), count: index.len() }
    }
}

/// A distinct n-gram of the batch.
pub struct Term {
    pub gram: Gram,
    pub key: u32,
    holders: [u32; 2],
}

/// A document of the batch that has a term.
pub struct Holder {
    pub document: u32,
    pub count: u32,
}

pub struct Slice {
    /// Only those with hits, by key and then by n-gram.
    terms: Vec<Term>,
    holders: Vec<Holder>,
    /// Indexes into the terms, for one source after another.
    hits: Vec<u32>,
    /// The column of each source with hits, and where they end.
    ends: Vec<(u32, usize)>,
}

impl Slice {
    /// The n-grams whose keys' top `prefix_bits` are `prefix`.
    pub fn new(
        documents: &[GramArray],
        prefix: u64,
        prefix_bits: u32,
        columns: &Columns,
        embedding: Embedding,
    ) -> Result<Self> {
        let (mut pairs, mut positions) = (Vec::new(), Vec::new());
        for (array, document) in documents.iter().zip(0u32..) {
            let prefix_of = |&pair: &u64| u64::from(radix::key(pair)) >> (32 - prefix_bits);
            let start = array.pairs().partition_point(|pair| prefix_of(pair) < prefix);
            for &pair in array.pairs()[start..].iter().take_while(|pair| prefix_of(pair) == prefix)
            {
                pairs.push(radix::pack(radix::key(pair), positions.len() as u32));
                positions.push((document, radix::value(pair)));
            }
        }
        radix::sort(&mut pairs, 32 - prefix_bits);
        let keys: Vec<_> = radix::runs(&pairs).map(|run| radix::key(run[0])).collect();
        let look_up = |(segment, _): &(&Segment, _)| segment.look_up(&keys);
        let found = columns.segments.iter().map(look_up).collect::<Result<Vec<_>>>()?;

        // Reading the n-grams in a loop of their own lets the cache misses overlap.
        let is_hit = |&(key, _): &(usize, _)| found.iter().any(|hits| !hits.of(key).is_empty());
        let runs: Vec<_> = radix::runs(&pairs).enumerate().filter(is_hit).collect();
        let read = |&pair: &u64| {
            let (document, position) = positions[radix::value(pair) as usize];
            (documents[document as usize].gram_at(position), document)
        };
        let mut occurrences: Vec<_> = runs.iter().flat_map(|(_, run)| *run).map(read).collect();

        let total = found.iter().map(|hits| hits.total()).sum();
        let (mut terms, mut holders, mut hits) =
            (Vec::new(), Vec::new(), Vec::with_capacity(total));
        let mut rest = &mut occurrences[..];
        for (key, run) in runs {
            let with_key;
            (with_key, rest) = rest.split_at_mut(run.len());
            with_key.sort_unstable();
            for same in with_key.chunk_by(|a, b| a.0 == b.0) {
                for (found, (_, columns)) in found.iter().zip(&columns.segments) {
                    let hit =
                        |&number: &u32| radix::pack(columns[number as usize], terms.len() as u32);
                    hits.extend(found.of(key).iter().map(hit));
                }
                let first = holders.len() as u32;
                holders.extend(same.chunk_by(|a, b| a.1 == b.1).map(|positions| Holder {
                    document: positions[0].1,
                    count: embedding.count(positions.len()),
                }));
                let holders = [first, holders.len() as u32];
                terms.push(Term { gram: same[0].0, key: keys[key], holders });
            }
        }
        radix::sort(&mut hits, bits::width(columns.count));
        terms.shrink_to_fit();
        holders.shrink_to_fit();
        let ends = radix::runs(&hits).scan(0, |end, run| {
            *end += run.len();
            Some((radix::key(run[0]), *end))
        });
        let (ends, hits) = (ends.collect(), hits.iter().map(|&hit| radix::value(hit)).collect());
        Ok(Self { terms, holders, hits, ends })
    }

    pub fn hit_count(&self) -> usize {
        self.hits.len()
    }

    /// The terms whose keys a source has.
    pub fn hits(&self, column: usize) -> impl Iterator<Item = &Term> {
        let found = self.ends.binary_search_by_key(&column, |&(column, _)| column as usize);
        let start = |at: usize| at.checked_sub(1).map_or(0, |before| self.ends[before].1);
        let hits = found.map_or(&[][..], |at| &self.hits[start(at)..self.ends[at].1]);
        hits.iter().map(|&term| &self.terms[term as usize])
    }

    pub fn holders(&self, term: &Term) -> &[Holder] {
        &self.holders[term.holders[0] as usize..term.holders[1] as usize]
    }
}
