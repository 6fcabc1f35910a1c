//! Sentences, scored by their resemblance to the fields of a reference entry.

use std::ops::Range;

use super::tokens::{Token, TokenKind, Tokens};

// Scores are positive for an entry and negative for prose.
const AUTHORS_SCORE: i64 = 30;
const LABEL_SCORE: i64 = 15;
const INITIALS_SCORE: i64 = 8;
const DATE_SCORE: i64 = 35;
const LOCATOR_SCORE: i64 = 25;
const VENUE_SCORE: i64 = 18;
const WORD_SCORE: i64 = -4;
const ARTICLE_SCORE: i64 = -7;
const SYMBOL_SCORE: i64 = -10;
const CLAUSE_SCORE: i64 = -25;
const CITATION_SCORE: i64 = -20;
/// Bounds the token buffer.
const MAX_TOKEN_COUNT: usize = 2000;

#[derive(Debug, Default)]
pub struct Sentence {
    pub range: Range<usize>,
    /// The number of line breaks before it.
    pub line_break_count: usize,
    pub score: i64,
    /// The number of words after the authors.
    pub word_count: usize,
    /// The number of words that are neither names nor fields of an entry.
    pub plain_word_count: usize,
    pub clause_word_count: usize,
    pub is_heading: bool,
    pub is_rule: bool,
    pub has_label: bool,
    /// Whether it starts with a list of names.
    pub has_authors: bool,
    /// Whether those names have initials or are inverted, unlike the name of a journal.
    pub has_personal_names: bool,
    /// Whether it has a year that is a field of its own.
    pub has_date: bool,
    /// Whether it has a venue or a locator.
    pub has_source: bool,
}

pub struct Sentences<'a> {
    tokens: Tokens<'a>,
    /// Between calls of `next`, the first token of the next sentence.
    buffer: Vec<Token<'a>>,
}

impl<'a> Sentences<'a> {
    pub fn new(mut tokens: Tokens<'a>) -> Self {
        let mut buffer = Vec::with_capacity(64);
        buffer.extend(tokens.next());
        Self { tokens, buffer }
    }
}

impl Iterator for Sentences<'_> {
    type Item = Sentence;

    fn next(&mut self) -> Option<Sentence> {
        let mut length = self.buffer.len();
        for token in &mut self.tokens {
            self.buffer.push(token);
            if is_boundary(&self.buffer[..length], &self.buffer[length]) {
                break;
            }
            length += 1;
        }
        let sentence = (length > 0).then(|| score_sentence(&self.buffer[..length]));
        self.buffer.drain(..length);
        sentence
    }
}

/// Whether `next` starts a new sentence after the non-empty `tokens`.
#[inline(always)]
fn is_boundary(tokens: &[Token], next: &Token) -> bool {
    use TokenKind::*;
    let last = &tokens[tokens.len() - 1];
    let starts_line = next.line_break_count > 0;
    if tokens.len() == 1 && matches!(last.kind, SmallNumber | Label) && !starts_line {
        return false;
    }
    let is_numbered = next.kind == SmallNumber && next.text.ends_with(['.', ')']);
    // A title can continue after a question mark.
    last.ends_sentence && !(last.text.ends_with('?') && next.text.starts_with(char::is_lowercase))
        || next.line_break_count > 1
        || tokens.len() == MAX_TOKEN_COUNT
        || matches!(next.kind, Heading | Rule)
        || last.kind == Rule
        || next.kind == Label && (starts_line || !matches!(last.kind, Lowercase | Connector))
        || starts_line && is_numbered && !last.ends_with_comma() && last.kind != Venue
        || starts_line
            && matches!(last.kind, Year | Locator)
            && matches!(next.kind, Capitalized | Initials | Uncased)
            && !last.ends_with_comma()
}

fn score_sentence(tokens: &[Token]) -> Sentence {
    use TokenKind::*;
    let first = &tokens[0];
    let label_length = parse_label(tokens);
    let has_label = label_length > 0;
    let fields = &tokens[label_length.max(usize::from(first.kind == Punctuation))..];
    let (name_count, has_personal_names) = parse_authors(fields, has_label);
    let mut sentence = Sentence {
        range: first.start..tokens[tokens.len() - 1].get_end(),
        line_break_count: first.line_break_count,
        is_heading: first.kind == Heading,
        is_rule: first.kind == Rule,
        has_label,
        has_authors: name_count > 0,
        has_personal_names,
        score: LABEL_SCORE * i64::from(has_label) + AUTHORS_SCORE * i64::from(name_count > 0),
        ..Sentence::default()
    };
    // Repeated evidence counts a limited number of times, so that it cannot outweigh much prose.
    let (mut initials_count, mut locator_count, mut venue_count) = (0, 0, 0);
    for (index, token) in fields.iter().enumerate() {
        sentence.word_count += if index < name_count { 0 } else { token.word_count };
        match token.kind {
            Initials => initials_count += 1,
            _ if index < name_count => {}
            Locator => locator_count += 1,
            Venue => venue_count += 1,
            Year if is_date_field(fields, index) => {
                sentence.has_date = true;
                // "1998;12(3):101-30" holds the volume and the pages too.
                locator_count += i64::from(token.text.contains(':') && token.text.len() > 8);
            }
            Year if token.text.contains([')', ';', ']']) => sentence.score += CITATION_SCORE,
            Label => sentence.score += CITATION_SCORE,
            Symbol => sentence.score += SYMBOL_SCORE,
            SmallNumber if !token.ends_with_punctuation() => sentence.score += WORD_SCORE,
            // In title case, a sentence is still a sentence.
            Clause => {
                let is_capitalized = token.text.starts_with(char::is_uppercase);
                sentence.plain_word_count += 1;
                sentence.clause_word_count += 1;
                sentence.score += if is_capitalized { CLAUSE_SCORE / 2 } else { CLAUSE_SCORE };
            }
            Article | Lowercase | Uncased | Connector => {
                let score = if token.kind == Article { ARTICLE_SCORE } else { WORD_SCORE };
                sentence.plain_word_count += token.word_count;
                sentence.score += score * token.word_count as i64;
            }
            Capitalized => sentence.score -= 1,
            _ => {}
        }
    }
    sentence.has_source = locator_count + venue_count > 0;
    sentence.score += INITIALS_SCORE * initials_count.min(4)
        + LOCATOR_SCORE * locator_count.min(2)
        + VENUE_SCORE * venue_count.min(4)
        + DATE_SCORE * i64::from(sentence.has_date);
    sentence
}

/// Returns how many of `tokens` form a leading label, such as "12." or "[Ng et al. 2004]".
fn parse_label(tokens: &[Token]) -> usize {
    use TokenKind::*;
    let length = match tokens[0].kind {
        Label | SmallNumber => 1,
        Capitalized if tokens[0].text.starts_with('[') => {
            let closing = tokens.iter().take(6).position(|token| token.text.ends_with(']'));
            closing.map_or(0, |index| index + 1)
        }
        _ => 0,
    };
    let starts_entry = |next: &Token| !matches!(next.kind, Lowercase | Symbol | SmallNumber);
    if tokens.get(length).is_some_and(starts_entry) { length } else { 0 }
}

/// Whether the year at `index` is a field, unlike those of "in 1998", "Ng (1998) shows" and
/// "(Ng, 1998)".
fn is_date_field(tokens: &[Token], index: usize) -> bool {
    use TokenKind::*;
    let (year, next) = (&tokens[index], tokens.get(index + 1));
    let Some(previous) = tokens[..index].last() else {
        return next.is_none_or(|next| year.ends_with_punctuation() || next.kind == Punctuation);
    };
    let is_opened = year.text.starts_with(['(', '（', '[']);
    let is_closed = year.text.contains([')', '）', ']']);
    let follows_field = previous.ends_with_punctuation()
        || matches!(previous.kind, Capitalized | Month | Venue | Locator | SmallNumber)
            && previous.text != "In"
        || previous.kind == Uncased && is_opened;
    let precedes_field = next.is_none_or(|next| match next.kind {
        Lowercase | Clause | Connector | Article | Symbol
            if !next.text.starts_with(char::is_uppercase) =>
        {
            false
        }
        _ => year.ends_with_punctuation() || matches!(next.kind, Month | Punctuation),
    });
    // "(London: Verso, 1998)" and "(May 1998)" are imprints.
    let mut preceding = tokens[..index].iter().rev().take(5);
    let is_citation = (is_closed || year.text.ends_with(';'))
        && !is_opened
        && previous.kind != Month
        && (is_closed || preceding.clone().any(|token| token.text.starts_with(['(', '['])))
        && !preceding.any(|token| token.text.ends_with(':') || token.kind == Venue);
    follows_field && precedes_field && !is_citation
}

/// Returns how many of `tokens` form a leading list of authors, and whether the names have initials
/// or are inverted.
fn parse_authors(tokens: &[Token], has_label: bool) -> (usize, bool) {
    use TokenKind::*;
    const MAX_WORDS_IN_NAME: usize = 4;
    // `count` ends at the last delimiter, so that it excludes the first words of a title.
    let (mut count, mut run_length, mut word_count) = (0, 0, 0);
    for (index, token) in tokens.iter().enumerate() {
        let is_name = match token.kind {
            Capitalized | Initials => true,
            Uncased => token.word_count <= 3,
            Clause | Month => index > 0 && token.text.starts_with(char::is_uppercase),
            _ => false,
        };
        word_count = if is_name { word_count + 1 } else { 0 };
        if !is_name && token.kind != Connector
            || word_count > MAX_WORDS_IN_NAME
            || token.text.starts_with(['“', '"', '«', '„', '‘', '('])
        {
            break;
        }
        run_length = index + 1;
        if token.ends_with_punctuation() {
            (count, word_count) = (run_length, 0);
        }
    }
    let is_dated = tokens.get(run_length).is_some_and(|token| token.kind == Year)
        && is_date_field(tokens, run_length);
    let is_whole = run_length == tokens.len();
    let names = &tokens[..if is_dated || is_whole { run_length } else { count }];
    let has_kind = |kind: TokenKind| names.iter().any(|token| token.kind == kind);
    let has_comma = names.iter().any(Token::ends_with_comma);
    let has_initials = has_kind(Initials) && has_kind(Capitalized);
    let precedes_title = tokens.get(names.len()).is_some_and(|next| {
        !next.text.starts_with(char::is_lowercase) && !matches!(next.kind, Symbol | Year)
    });
    let precedes_quote =
        tokens.get(names.len()).is_some_and(|next| next.text.starts_with(['“', '"']));
    let ends_with_et_al = has_comma && names.last().is_some_and(|last| last.text == "al.");
    let is_inverted = names.first().is_some_and(Token::ends_with_comma) && names.len() >= 2;
    let is_list = if has_kind(Capitalized) {
        is_dated
            || is_inverted && names[1].kind == Initials && names.len() >= 4
            || is_whole && names.len() >= 2 && (has_comma || names[names.len() - 1].ends_sentence)
            || precedes_title
                && (has_initials
                    || names.len() >= 2 && (has_label || precedes_quote || ends_with_et_al))
    } else {
        has_kind(Uncased) && (is_dated || has_label && (has_comma || is_whole))
    };

    if is_list { (names.len(), has_initials || is_inverted) } else { (0, false) }
}
