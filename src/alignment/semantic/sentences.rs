//! The sentences of a text, with their tokens and static embeddings.

use std::ops::Range;
use std::sync::OnceLock;

use super::parameters::SemanticParameters;
use super::tokens::TokenWeights;
use crate::analysis::sentences::{
    MIN_UNABBREVIATED_BYTES, get_separator_before, has_blank_line, is_sentence_start, is_terminator,
};
use crate::analysis::{WORD_SIZE, Words};
use crate::embedding::{DIMENSIONS, Model, compute_dot_product, estimate_inverse_frequency};

/// A shorter sentence is joined with the next one, since it is often a heading or an abbreviation.
const MIN_SENTENCE_WORDS: u32 = 5;

/// A longer sentence is cut into equal parts, which fit the model's context.
const MAX_SENTENCE_WORDS: u32 = 60;

/// With a lower percentage of letters, a sentence is a table or a formula.
const MIN_LETTER_PERCENT: usize = 65;

/// With shorter words, spaces included, it is rotated or letter-spaced text from a PDF.
const MIN_BYTES_PER_TWO_WORDS: usize = 7;

/// Two texts of this many tokens in one language always share function words.
const MIN_CONTEXT_TOKENS: usize = 90;

/// Bounds the cost of aligning a sentence whose words are very long.
const MAX_SENTENCE_TOKENS: usize = 256;

/// The pseudo-count of the prior in a token's frequency, and that prior's Zipf coefficient.
const PRIOR_TOKEN_COUNT: f32 = 1000.0;
const ZIPF_COEFFICIENT: f32 = 0.15;

/// An embedding of a sentence.
pub struct SentenceVector {
    components: Vec<f32>,
    squared_norm: f32,
}

impl SentenceVector {
    pub fn new(components: Vec<f32>) -> Self {
        Self { squared_norm: compute_dot_product(&components, &components), components }
    }

    #[inline]
    pub fn compute_product(&self, other: &Self) -> f32 {
        if std::ptr::eq(self, other) {
            return self.squared_norm;
        }
        compute_dot_product(&self.components, &other.components)
    }
}

pub struct Sentence {
    /// Indexes into the [`Words`] that it was split from.
    pub words: Range<usize>,
    /// Its bytes, with its terminator.
    pub span: Range<usize>,
    pub tokens: Vec<u32>,
    pub static_vector: SentenceVector,
    /// The number of the run of sentences that it is in. An alignment stays inside one run.
    pub run: usize,
    /// Its [`Words::size`].
    size: u32,
    /// Only the few sentences near a seed need them.
    weights: OnceLock<TokenWeights>,
}

/// Reads the sentences of one query and of its targets.
pub struct SentenceReader<'a> {
    pub model: &'a Model,
    pub params: &'a SemanticParameters,
    /// How often each token occurs in the query.
    token_counts: foldhash::HashMap<u32, f32>,
    total_count: f32,
}

impl<'a> SentenceReader<'a> {
    pub fn new(model: &'a Model, params: &'a SemanticParameters, query_text: &str) -> Self {
        let (tokens, mut token_counts) = (model.tokenize(query_text), foldhash::HashMap::default());
        for &token in &tokens {
            *token_counts.entry(token).or_default() += 1.0;
        }
        Self { model, params, token_counts, total_count: tokens.len() as f32 }
    }

    pub fn get_weights<'s>(&self, sentence: &'s Sentence) -> &'s TokenWeights {
        sentence.weights.get_or_init(|| {
            let token_count = sentence.tokens.len() as f32;
            let word_count = sentence.size as f32 / WORD_SIZE as f32;
            let length = token_count.min(self.params.max_tokens_per_word * word_count);
            let tokens = sentence.tokens.iter();
            let weights: Vec<_> =
                tokens.map(|&token| self.compute_weight(token) * length / token_count).collect();
            TokenWeights { total_weight: weights.iter().sum(), weights, length }
        })
    }

    /// A token that the query repeats belongs to its topic or its language, and weighs little.
    fn compute_weight(&self, token: u32) -> f32 {
        let count = self.token_counts.get(&token).copied().unwrap_or(1.0);
        let prior_count = PRIOR_TOKEN_COUNT * ZIPF_COEFFICIENT / (token as f32 + 10.0);
        let frequency = (count - 1.0 + prior_count) / (self.total_count + PRIOR_TOKEN_COUNT);
        self.params.base_token_weight
            + self.params.rarity_weight * estimate_inverse_frequency(token) as f32 / count
            - self.params.information_weight * frequency.ln()
    }

    /// Appends the prose sentences in the word `range` of `text`, as a new run. `base` is added to
    /// their spans.
    pub fn append_sentences(
        &self,
        (text, base): (&str, usize),
        words: &Words,
        range: Range<usize>,
        sentences: &mut Vec<Sentence>,
    ) {
        let run = sentences.last().map_or(0, |last| last.run + 1);
        for sentence in split_sentences(text, words, range) {
            let mut span = words.get_range_span(&sentence);
            let rest = text[span.end..].trim_start_matches([')', ']', '"', '”', '’', '»', '%']);
            span.end = text.len() - rest.strip_prefix(is_terminator).unwrap_or(rest).len();
            if !is_prose(&text[span.clone()]) {
                continue;
            }
            let mut tokens = self.model.tokenize(&text[span.clone()]);
            tokens.truncate(MAX_SENTENCE_TOKENS);
            if tokens.is_empty() {
                continue;
            }
            sentences.push(Sentence {
                size: words.size(sentence.clone()),
                weights: OnceLock::new(),
                words: sentence,
                span: base + span.start..base + span.end,
                static_vector: self.compute_static_vector(&tokens),
                tokens,
                run,
            });
        }
    }

    /// Divides each token's vector by its count in the query. The tokens of the query's topic and
    /// language then weigh little, so an independent text on that topic is not similar.
    fn compute_static_vector(&self, tokens: &[u32]) -> SentenceVector {
        let mut sums = vec![0.0; DIMENSIONS];
        for &token in tokens {
            let weight = self.token_counts.get(&token).map_or(1.0, |count| count.recip());
            for (sum, &value) in sums.iter_mut().zip(self.model.get_token_vector(token)) {
                *sum += weight * f32::from(value);
            }
        }
        SentenceVector::new(sums)
    }
}

/// The bytes of a non-empty `range` of `sentences`.
pub fn get_span(sentences: &[Sentence], range: Range<usize>) -> Range<usize> {
    sentences[range.start].span.start..sentences[range.end - 1].span.end
}

/// The same, with enough neighbouring sentences of its run to show its language.
pub fn get_context_span(sentences: &[Sentence], mut range: Range<usize>) -> Range<usize> {
    let run = sentences[range.start].run;
    let is_in_run = |index: usize| sentences.get(index).is_some_and(|it| it.run == run);
    while sentences[range.clone()].iter().map(|it| it.tokens.len()).sum::<usize>()
        < MIN_CONTEXT_TOKENS
    {
        let start = range.start.checked_sub(1).filter(|&it| is_in_run(it)).unwrap_or(range.start);
        let widened = start..range.end + usize::from(is_in_run(range.end));
        if widened == range {
            break;
        }
        range = widened;
    }
    get_span(sentences, range)
}

fn split_sentences(text: &str, words: &Words, range: Range<usize>) -> Vec<Range<usize>> {
    let (mut sentences, mut start) = (Vec::new(), range.start);
    for end in range.start + 1..=range.end {
        let size = words.size(start..end);
        let is_end = end == range.end
            || is_sentence_start(text, words, end)
                && !is_abbreviation_before_number(text, words, end);
        if !is_end || size < MIN_SENTENCE_WORDS * WORD_SIZE {
            continue;
        }
        let part_count = size.div_ceil(MAX_SENTENCE_WORDS * WORD_SIZE) as usize;
        let part_length = (end - start).div_ceil(part_count);
        sentences.extend((start..end).step_by(part_length).map(|it| it..end.min(it + part_length)));
        start = end;
    }
    sentences
}

/// As in a citation such as "et al. (2015)", or in "Fig. 3".
fn is_abbreviation_before_number(text: &str, words: &Words, word: usize) -> bool {
    words.word(word - 1).len() < MIN_UNABBREVIATED_BYTES
        && text[words.span(word).start..].starts_with(|it: char| it.is_ascii_digit())
        && !has_blank_line(get_separator_before(text, words, word))
}

fn is_prose(sentence: &str) -> bool {
    let (mut letter_count, mut total_count) = (0, 0);
    for word in sentence.split_whitespace() {
        // Vowel signs and similar marks outside ASCII are not all alphabetic.
        let letters = word.chars().filter(|it| it.is_ascii_alphabetic() || !it.is_ascii());
        let is_formula = word.contains(['\\', '{', '^', '_']);
        letter_count += if is_formula { 0 } else { letters.count() };
        total_count += word.chars().count();
    }
    100 * letter_count >= MIN_LETTER_PERCENT * total_count
        && 2 * sentence.len() >= MIN_BYTES_PER_TWO_WORDS * sentence.split_whitespace().count()
}
