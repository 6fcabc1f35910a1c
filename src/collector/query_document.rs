//! The analyzed form of the document that is checked.

use std::ops::Range;
use std::sync::OnceLock;

use super::exclusions::mask::ExclusionMask;
use super::results::{Flag, FlagKind, Report};
use crate::analysis::{Disguise, Offsets, WORD_SIZE, disguises};
use crate::extract::Document;
use crate::retrieval::query::{AnalyzedQuery, MIN_SENTENCE_WORDS};

/// A disguised book has one flag for each word, and more than this many add no information.
const MAX_FLAG_COUNT: usize = 100_000;

pub struct QueryDocument<'a> {
    pub document: &'a Document,
    pub analyzed: AnalyzedQuery<'a>,
    pub mask: ExclusionMask,
    /// Of the document's own text.
    pub offsets: Offsets<'a>,
    flags: OnceLock<Vec<Flag>>,
}

impl<'a> QueryDocument<'a> {
    /// `analyzed` is the analysis of `document`, whose words `mask` refers to.
    pub fn new(document: &'a Document, analyzed: AnalyzedQuery<'a>, mask: ExclusionMask) -> Self {
        Self {
            document,
            analyzed,
            mask,
            offsets: Offsets::new(&document.text),
            flags: OnceLock::new(),
        }
    }

    /// The bytes of a non-empty range of `words`, in reading order.
    pub fn get_span(&self, words: Range<usize>) -> Range<usize> {
        self.analyzed.words.get_range_span(&words)
    }

    /// The byte position in the document's own text at which `word` starts.
    pub fn find_word_start(&self, word: usize) -> usize {
        let start = self.analyzed.words.span(word).start;
        self.analyzed.order.find_hull(start..start + 1).start
    }

    /// The reason why it is too short to be checked, if it is.
    pub fn check_length(&self) -> Option<String> {
        let AnalyzedQuery { words, min_words, is_short, .. } = &self.analyzed;
        let min_words = if *is_short { MIN_SENTENCE_WORDS } else { *min_words };
        let word_count = self.analyzed.get_size() / WORD_SIZE;
        if word_count < min_words {
            return Some(format!(
                "the shortest passage has {min_words} words, and it has {word_count}"
            ));
        }
        let has_gram =
            words.find_anchor(0..words.len()).and_then(|word| words.gram(word)).is_some();
        (!has_gram).then(|| "it is shorter than one n-gram".to_owned())
    }

    /// A report with only the fields that do not depend on a search.
    pub fn build_empty_report(&self) -> Report {
        let document = self.document;
        Report {
            document: document.id.clone(),
            path: document.origin.clone(),
            metadata: document.metadata.clone(),
            length: self.get_offset(document.text.len()),
            words: self.analyzed.get_size().div_ceil(WORD_SIZE),
            flags: self.flags.get_or_init(|| self.find_flags()).clone(),
            warnings: document.warnings.clone(),
            text: document.text.clone(),
            access: document.access,
            pages: document.pages.iter().map(|&start| self.get_offset(start as usize)).collect(),
            ..Report::default()
        }
    }

    fn get_offset(&self, byte: usize) -> u32 {
        self.offsets.before(byte).characters
    }

    fn find_flags(&self) -> Vec<Flag> {
        let disguises = disguises(&self.document.text).into_iter().take(MAX_FLAG_COUNT);
        let disguised = disguises.map(|(disguise, bytes)| {
            let (offset, length) = self.offsets.characters(bytes);
            let kind = match disguise {
                Disguise::LookAlike => FlagKind::LookAlike,
                Disguise::Invisible => FlagKind::Invisible,
            };
            Flag { kind, offset, length, text: None }
        });
        let hidden = self.document.hidden.iter().map(|hidden| Flag {
            kind: FlagKind::HiddenText,
            offset: self.get_offset(hidden.position as usize),
            length: 0,
            text: Some(hidden.text.clone()),
        });
        let mut flags: Vec<_> = disguised.chain(hidden).collect();
        flags.sort_by_key(|flag| flag.offset);
        flags
    }
}
