//! Input and output types of all aligners.

use std::borrow::Cow;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::analysis::{Region, RegionKind};
use crate::error::Result;
use crate::index::StoredDocument;

/// Random access to a target's text. Reads may be expensive: an index verifies and decodes them.
pub trait TargetText {
    /// The length of the text in bytes.
    fn get_byte_count(&self) -> usize;

    /// Returns the start offset and the text of `range`, widened to character boundaries and
    /// clamped to the length of the text.
    fn get_window(&self, range: Range<usize>) -> Result<(usize, Cow<'_, str>)>;

    /// Its sorted, disjoint regions.
    fn get_regions(&self) -> Result<Vec<Region>> {
        Ok(Vec::new())
    }
}

impl TargetText for &str {
    fn get_byte_count(&self) -> usize {
        self.len()
    }

    fn get_window(&self, range: Range<usize>) -> Result<(usize, Cow<'_, str>)> {
        let start = self.floor_char_boundary(range.start);
        Ok((start, self[start..self.ceil_char_boundary(range.end).max(start)].into()))
    }
}

impl TargetText for StoredDocument<'_> {
    fn get_byte_count(&self) -> usize {
        self.text_bytes()
    }

    fn get_window(&self, range: Range<usize>) -> Result<(usize, Cow<'_, str>)> {
        StoredDocument::window(self, range)
    }

    fn get_regions(&self) -> Result<Vec<Region>> {
        StoredDocument::get_regions(self)
    }
}

/// How a passage relates to its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// The same words in the same order, without spelling variants.
    Verbatim,
    /// Words were changed, moved, added or dropped.
    Edited,
    /// A source range that is at least 2.5 times as long, with less than 85% of the words matched.
    Summary,
    /// Sentences with the same meaning, in the same order. Only a semantic search finds them.
    Paraphrase,
    /// The same, in another language.
    Translation,
}

impl Kind {
    /// Whether the evidence is a model's estimate of meaning, which is weaker than shared words.
    pub fn is_semantic(self) -> bool {
        matches!(self, Self::Paraphrase | Self::Translation)
    }
}

/// What an alignment's significance rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Support {
    /// Words that count in both texts.
    Counted,
    /// Excluded or low-complexity words of the query.
    MaskedQuery,
    /// An excluded region of the target.
    MaskedTarget(RegionKind),
    /// Nothing yet: it is one short sentence, which is significant only in a mosaic.
    Sentence,
}

/// Consecutive query words that match consecutive target words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchBlock {
    /// Range of word indexes in the query.
    pub query_words: Range<u32>,
    /// Byte range in the target.
    pub target_span: Range<u32>,
}

/// A passage that the query and the target share. Both spans lie on character boundaries.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alignment {
    /// Byte range in the query, in reading order.
    pub query_span: Range<u32>,
    /// Byte range in the target.
    pub target_span: Range<u32>,
    /// Net score in nats. A guaranteed exact match is reported at any score, even a negative one.
    pub score: f32,
    /// How the two spans relate.
    pub kind: Kind,
    /// Whether it can count.
    pub support: Support,
    /// The matched words, disjoint and in query order. For a semantic kind, the aligned sentences.
    pub blocks: Vec<MatchBlock>,
}
