//! Sentence and paragraph boundaries between the words of a text.

use std::ops::Range;

use super::filter_indexes;
use super::words::{WORD_SIZE, Words};

/// A shorter word before a full stop may be an abbreviation.
pub const MIN_UNABBREVIATED_BYTES: usize = 4;

/// Whether `mark` terminates a sentence in any script.
#[inline(always)]
pub fn is_terminator(mark: char) -> bool {
    matches!(mark, '.' | '!' | '?')
        || !mark.is_ascii()
            && matches!(mark, '…' | '。' | '！' | '？' | '؟' | '۔' | '।' | '॥' | '։' | '።')
}

/// The text between `word` and the word before it. `word` is neither 0 nor past the last word.
#[inline]
pub fn get_separator_before<'a>(text: &'a str, words: &Words, word: usize) -> &'a str {
    text.get(words.span(word - 1).end..words.span(word).start).unwrap_or("")
}

/// Whether `separator` contains a blank line.
pub fn has_blank_line(separator: &str) -> bool {
    separator.bytes().filter(|&byte| byte == b'\n').count() > 1
}

/// Whether a sentence ends immediately before `word`, or the text starts or ends there.
#[inline]
pub fn is_sentence_start(text: &str, words: &Words, word: usize) -> bool {
    if word == 0 || word == words.len() {
        return true;
    }
    // A single byte is a space, or a full stop inside a number or an address.
    words.span(word).start > words.span(word - 1).end + 1 && {
        let separator = get_separator_before(text, words, word);
        has_blank_line(separator)
            || separator.contains(is_terminator)
                && (words.word(word - 1).len() >= MIN_UNABBREVIATED_BYTES
                    || !text[words.span(word).start..].starts_with(char::is_lowercase))
    }
}

/// A branchless necessary condition of [`is_sentence_start`], for a `word` in `1..words.len()`.
#[inline(always)]
fn may_start_sentence(text: &str, words: &Words, word: usize) -> bool {
    let (start, end) = (words.span(word - 1).end, words.span(word).start);
    let bytes = text.as_bytes().get(start..start + 2).unwrap_or(b"..");
    let is_neutral = (bytes == b", ") | (bytes == b"\r\n");
    end > start + 1 + usize::from(is_neutral)
}

/// The sentences whose length in words is in `word_counts`.
pub fn find_sentences(text: &str, words: &Words, word_counts: Range<u32>) -> Vec<Range<usize>> {
    let sizes = word_counts.start * WORD_SIZE..word_counts.end * WORD_SIZE;
    let (mut sentences, mut start) = (Vec::new(), 0);
    let candidates = filter_indexes(1..words.len(), |word| may_start_sentence(text, words, word));
    let starts = candidates.into_iter().filter(|&word| is_sentence_start(text, words, word));
    for end in starts.chain((!words.is_empty()).then_some(words.len())) {
        if sizes.contains(&words.size(start..end)) {
            sentences.push(start..end);
        }
        start = end;
    }
    sentences
}

/// Splits the word `range` at blank lines. A block that starts with a symbol or a lowercase letter,
/// such as a displayed formula and the text after it, continues the paragraph before it.
pub fn find_paragraphs(text: &str, words: &Words, range: Range<usize>) -> Vec<Range<usize>> {
    if range.is_empty() {
        return Vec::new();
    }
    let (base, end) = (words.span(range.start).start, words.span(range.end - 1).start);
    let (mut paragraphs, mut start) = (Vec::new(), range.start);
    for newline in memchr::memchr_iter(b'\n', &text.as_bytes()[base..end]).map(|it| base + it) {
        let mut next_line = text.as_bytes()[newline + 1..].iter();
        if next_line.find(|byte| !matches!(byte, b' ' | b'\t' | b'\r')) != Some(&b'\n') {
            continue;
        }
        let word = words.at_or_after(start, newline);
        if word <= start || word >= range.end {
            continue;
        }
        let prefix = get_separator_before(text, words, word).bytes().rev();
        if !prefix.take_while(|&byte| byte != b'\n').any(|byte| b"$\\(=".contains(&byte))
            && !text[words.span(word).start..].starts_with(char::is_lowercase)
        {
            paragraphs.push(std::mem::replace(&mut start, word)..word);
        }
    }
    paragraphs.push(start..range.end);
    paragraphs
}

/// Extends `span` over the sentence terminators that follow it in `text`.
pub fn include_terminators(text: &str, span: Range<usize>) -> Range<usize> {
    span.start..text.len() - text[span.end..].trim_start_matches(is_terminator).len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_same_sentences_without_prefilter() {
        let mut random = fastrand::Rng::with_seed(1);
        let fragments = ["word", "Word", "a", "語", " ", " ", ", ", "\r\n", "\n", ".", ". ", "。"];
        for length in 0..300 {
            let text: String = (0..length).map(|_| *random.choice(&fragments).unwrap()).collect();
            let words = Words::new(&text);
            let ends = (1..=words.len()).filter(|&word| is_sentence_start(&text, &words, word));
            let sentences = find_sentences(&text, &words, 0..1000);
            assert!(sentences.iter().map(|sentence| sentence.end).eq(ends), "{text:?}");
        }
    }
}
