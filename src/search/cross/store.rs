//! The records of each document, kept on disk because their number grows with the pairs.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::collector::pair_alignment::PairAlignment;
use crate::error::{Error, Result};
use crate::index::Spill;

#[derive(Serialize, Deserialize)]
pub enum Record {
    /// The document's alignments with the document `other`. Empty if they are no evidence.
    Pair { other: usize, alignments: Vec<PairAlignment> },
    /// The ranges of excluded words that other documents have too.
    SharedExcluded(Vec<Range<usize>>),
    /// The report of this other document has a pair with it.
    ListedBy(usize),
}

/// One linked list of records for each document. Each record begins with the byte range of the
/// previous one, which is empty at the end of the list.
pub struct RecordStore {
    spill: Spill<'static>,
    heads: Vec<Range<u64>>,
    record_counts: Vec<u32>,
}

impl RecordStore {
    pub fn new(document_count: usize) -> Self {
        Self {
            spill: Spill::create_temporary(),
            heads: vec![0..0; document_count],
            record_counts: vec![0; document_count],
        }
    }

    pub fn count_records(&self, document: usize) -> u32 {
        self.record_counts[document]
    }

    pub fn push_record(&mut self, document: usize, record: &Record) -> Result<()> {
        let start = self.spill.len();
        self.spill.push(&encode(&(&self.heads[document], record))?)?;
        self.heads[document] = start..self.spill.len();
        self.record_counts[document] += 1;
        Ok(())
    }

    /// The records of `document`, newest first.
    pub fn read_records(&self, document: usize) -> Result<Vec<Record>> {
        let (mut records, mut next) = (Vec::new(), self.heads[document].clone());
        while !next.is_empty() {
            let record;
            (next, record) = decode(&self.spill.read(next)?)?;
            records.push(record);
        }
        Ok(records)
    }
}

pub fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    postcard::to_vec(value).map_err(to_message_error)
}

pub fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(to_message_error)
}

fn to_message_error(error: impl std::fmt::Display) -> Error {
    Error::InvalidOption(format!("an intermediate result of cross is invalid: {error}"))
}
