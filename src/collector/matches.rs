//! The alignments of one query, in a form that no longer needs the sources.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::exclusions::usage::ExclusionUsage;
use super::overlap::Overlap;
use crate::alignment::{Alignment, TargetText};
use crate::analysis::ranges::wide;
use crate::analysis::structure::detect_regions;
use crate::analysis::{Grams, Offsets, Region, Tally};
use crate::error::Result;
use crate::extract::{Document, ReadAccess};
use crate::format::encoded_document::digest;
use crate::index::StoredDocument;
use crate::metadata::date::Date;
use crate::metadata::{DATE_FIELD, find_field};
use crate::retrieval::candidate::CandidateScore;

/// The matches of one document in one shard, before the shards' results are combined.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Matches {
    pub(crate) sources: Vec<SourceMatch>,
    pub(crate) weak_scores: Vec<CandidateScore>,
    pub(crate) context: QueryContext,
    /// Ranges of excluded query words that other documents have, and that were not aligned.
    pub(crate) shared_excluded: Vec<Range<usize>>,
}

/// What a report needs to know about the searched collection, besides its matches.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct QueryContext {
    /// The query's own entries, which were not searched.
    pub set_aside: Vec<DocIdentity>,
    /// The ids of the searched entries that have the query's id and text.
    pub identical_ids: Vec<String>,
    pub document_count: u64,
    /// The wrapping sum of the documents' digests. With `grams`, it determines the fingerprint.
    pub digest_sum: u64,
    pub grams: Grams,
    pub exclusion_usage: ExclusionUsage,
    pub access: ReadAccess,
    /// The hash of the model, if paraphrases and translations were searched for.
    pub model_hash: Option<u128>,
}

impl QueryContext {
    pub fn merge(&mut self, other: Self) {
        self.set_aside.extend(other.set_aside);
        self.identical_ids.extend(other.identical_ids);
        self.document_count += other.document_count;
        self.digest_sum = self.digest_sum.wrapping_add(other.digest_sum);
        self.grams = other.grams;
        self.exclusion_usage.merge(other.exclusion_usage);
        self.model_hash = self.model_hash.or(other.model_hash);
        self.access = self.access.intersect(other.access);
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DocIdentity {
    pub id: String,
    pub metadata: BTreeMap<String, String>,
}

impl DocIdentity {
    pub fn from_document(document: &Document) -> Self {
        Self { id: document.id.clone(), metadata: document.metadata.clone() }
    }

    pub fn parse_date(&self) -> Option<Date> {
        Date::parse(find_field(&self.metadata, DATE_FIELD)?)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SourceMatch {
    pub identity: DocIdentity,
    /// A hash of its id, metadata and text.
    pub digest: u64,
    pub score: CandidateScore,
    /// Empty if the caller computes it later, for the listed sources only.
    pub overlap: Overlap,
    pub length: u32,
    pub alignments: Vec<LocatedAlignment>,
}

/// An alignment, with the text and the coordinates of its target span.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LocatedAlignment {
    pub alignment: Alignment,
    pub source_offset: u32,
    pub source_length: u32,
    pub source_lines: [u32; 2],
    pub source_pages: Option<[u32; 2]>,
    pub source_text: String,
    /// The passage group whose members the source represents.
    pub group: Option<GroupReference>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct GroupReference {
    /// Its index in the table of groups.
    pub index: u32,
    pub document_count: u32,
}

impl SourceMatch {
    /// `None` if there are no `alignments`.
    pub fn new(target: &impl TargetDocument, alignments: Vec<Alignment>) -> Result<Option<Self>> {
        if alignments.is_empty() {
            return Ok(None);
        }
        let page_starts = target.get_page_starts()?;
        let locate = |alignment: Alignment| {
            let span = &alignment.target_span;
            let (start, text) = target.get_window(wide(span))?;
            let (first, end) =
                (target.get_position(start)?, target.get_position(start + text.len())?);
            Ok(LocatedAlignment {
                source_offset: first.characters,
                source_length: end.characters.saturating_sub(first.characters),
                source_lines: get_lines(first, target.get_position(get_last_byte(span))?),
                source_pages: find_pages(&page_starts, span),
                source_text: text.into_owned(),
                group: None,
                alignment,
            })
        };
        Ok(Some(Self {
            identity: target.get_identity()?,
            digest: target.get_digest(),
            score: CandidateScore::Strong,
            overlap: Overlap::default(),
            length: target.get_position(target.get_byte_count())?.characters,
            alignments: alignments.into_iter().map(locate).collect::<Result<_>>()?,
        }))
    }
}

pub fn get_last_byte(span: &Range<u32>) -> usize {
    span.end.saturating_sub(1).max(span.start) as usize
}

pub fn get_lines(first: Tally, last: Tally) -> [u32; 2] {
    [first, last].map(|position| position.line_breaks.saturating_add(1))
}

pub fn find_pages(page_starts: &[u32], span: &Range<u32>) -> Option<[u32; 2]> {
    let find_page = |position: usize| {
        page_starts.partition_point(|&start| start as usize <= position).max(1) as u32
    };
    (!page_starts.is_empty()).then(|| [span.start as usize, get_last_byte(span)].map(find_page))
}

/// A source, in an index or in memory.
pub trait TargetDocument: TargetText {
    fn get_identity(&self) -> Result<DocIdentity>;
    fn get_digest(&self) -> u64;
    fn get_page_starts(&self) -> Result<Vec<u32>>;
    /// The characters and line breaks before `byte`.
    fn get_position(&self, byte: usize) -> Result<Tally>;
}

impl TargetDocument for StoredDocument<'_> {
    fn get_identity(&self) -> Result<DocIdentity> {
        Ok(DocIdentity { id: self.id()?.to_owned(), metadata: self.metadata()? })
    }

    fn get_digest(&self) -> u64 {
        self.digest()
    }

    fn get_page_starts(&self) -> Result<Vec<u32>> {
        self.pages()
    }

    fn get_position(&self, byte: usize) -> Result<Tally> {
        self.tally_before(byte)
    }
}

pub struct InMemoryTarget<'a> {
    document: &'a Document,
    text: &'a str,
    /// Most compared pairs have no alignment to locate.
    offsets: OnceCell<Offsets<'a>>,
    regions: OnceCell<Vec<Region>>,
}

impl<'a> InMemoryTarget<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self { document, text: &document.text, offsets: OnceCell::new(), regions: OnceCell::new() }
    }
}

impl TargetText for InMemoryTarget<'_> {
    fn get_byte_count(&self) -> usize {
        self.text.len()
    }

    fn get_window(&self, range: Range<usize>) -> Result<(usize, Cow<'_, str>)> {
        self.text.get_window(range)
    }

    fn get_regions(&self) -> Result<Vec<Region>> {
        let Document { text, pages, regions, .. } = self.document;
        Ok(self.regions.get_or_init(|| detect_regions(text, pages, regions)).clone())
    }
}

impl TargetDocument for InMemoryTarget<'_> {
    fn get_identity(&self) -> Result<DocIdentity> {
        Ok(DocIdentity::from_document(self.document))
    }

    fn get_digest(&self) -> u64 {
        digest(self.document)
    }

    fn get_page_starts(&self) -> Result<Vec<u32>> {
        Ok(self.document.pages.clone())
    }

    fn get_position(&self, byte: usize) -> Result<Tally> {
        Ok(self.offsets.get_or_init(|| Offsets::new(self.text)).before(byte))
    }
}
