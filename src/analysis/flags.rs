//! Characters that make text look other than it is.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::ops::Range;

use super::table::{Entry, kind, traits};

/// A word of look-alikes stands amid Latin text if, within this many bytes, there are Latin letters
/// and no real Cyrillic or Greek word.
const NEIGHBOURHOOD: usize = 200;

/// A word is part of a formula if an operator lies within this many characters of it.
const FORMULA_CONTEXT_LENGTH: usize = 20;

/// A kind of character that folding sees through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Disguise {
    /// A word in which Cyrillic or Greek letters stand for Latin ones, or the other way round.
    LookAlike,
    /// Characters that show nothing, where their script has no use for them.
    Invisible,
}

/// The byte ranges of the disguises in `text`, in the order of their starts.
pub fn disguises(text: &str) -> Vec<(Disguise, Range<usize>)> {
    let has_right_to_left = LazyCell::new(|| text.chars().any(is_right_to_left));
    let mut look_alikes = LookAlikes::default();
    let mut found = Vec::new();
    let mut position = 0;
    while let Some((at, character)) = next_beyond_ascii(text, position) {
        position = at + character.len_utf8();
        let entry = entry(character);
        if entry.kind() == kind::INVISIBLE {
            position = end_of_run(text, at, |entry| entry.kind() == kind::INVISIBLE);
            if !is_ordinary(text, at..position, || *has_right_to_left) {
                found.push((Disguise::Invisible, at..position));
            }
        } else if entry.traits() & traits::CYRILLIC_OR_GREEK != 0 && at >= look_alikes.read_to {
            look_alikes.read_word(text, at);
        }
    }
    let words = look_alikes.mixed.into_iter().chain(look_alikes.whole);
    let (formulas, mut words): (Vec<_>, Vec<_>) =
        words.partition(|word| is_formula(text, word.clone()));
    // A name from a formula also occurs in the prose around it.
    let formulas: HashSet<&str> = formulas.into_iter().map(|word| &text[word]).collect();
    words.retain(|word| !formulas.contains(&text[word.clone()]));
    found.extend(words.into_iter().map(|word| (Disguise::LookAlike, word)));
    found.sort_by_key(|(_, range)| range.start);
    found
}

fn entry(character: char) -> Entry {
    Entry::of(character.into())
}

fn next_beyond_ascii(text: &str, from: usize) -> Option<(usize, char)> {
    let at = from + encoding_rs::Encoding::ascii_valid_up_to(&text.as_bytes()[from..]);
    Some((at, text[at..].chars().next()?))
}

fn end_of_run(text: &str, from: usize, belongs: impl Fn(Entry) -> bool) -> usize {
    text.len() - text[from..].trim_start_matches(|character| belongs(entry(character))).len()
}

fn is_right_to_left(character: char) -> bool {
    matches!(character, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
        && entry(character).kind() == kind::LETTER
}

/// Whether a run of invisible characters has an everyday use where it stands.
fn is_ordinary(text: &str, run: Range<usize>, has_right_to_left: impl Fn() -> bool) -> bool {
    let before = text[..run.start].chars().next_back();
    let after = text[run.end..].chars().next();
    let is_beside = |test: fn(char) -> bool| before.into_iter().chain(after).any(test);
    let is_symbol = |c: char| c >= '\u{2190}' && entry(c).kind() == kind::BREAK;
    text[run].chars().all(|character| match character {
        '\u{feff}' => before.is_none(),
        // At the end of a line it shows.
        '\u{ad}' => matches!(after, Some('\n' | '\r')),
        '\u{200b}' | '\u{2060}' => is_beside(has_unmarked_word_ends),
        '\u{200c}' => is_beside(is_shaped),
        '\u{200d}' => is_beside(is_shaped) || before.is_some_and(is_symbol),
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            has_right_to_left()
        }
        // Equation editors put this after the name of a function.
        '\u{2061}' => true,
        '\u{180b}'..='\u{180f}' => is_beside(is_shaped),
        // Variation selectors choose a form of an emoji, a symbol or a Han character.
        '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}' => before.is_some_and(|c| {
            let is_alphabet = entry(c).traits() & (traits::LATIN | traits::CYRILLIC_OR_GREEK) != 0;
            // The information sign and the circled M are emoji that fold to letters.
            !is_alphabet && entry(c).kind() != kind::SPACE || matches!(c, 'ℹ' | 'Ⓜ')
        }),
        '\u{e0020}'..='\u{e007f}' => before == Some('🏴'),
        _ => false,
    })
}

/// Thai, Lao, Tibetan, Myanmar and Khmer, where invisible characters tell where a line may break.
fn has_unmarked_word_ends(character: char) -> bool {
    matches!(character, '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}')
}

/// The scripts from Hebrew to Myanmar, Khmer and Mongolian, where joiners choose a letter's form.
fn is_shaped(character: char) -> bool {
    matches!(character, '\u{590}'..='\u{109f}' | '\u{1780}'..='\u{18af}')
        || is_right_to_left(character)
}

/// The suspect words among those with a Cyrillic or Greek letter.
#[derive(Default)]
struct LookAlikes {
    mixed: Vec<Range<usize>>,
    whole: Vec<Range<usize>>,
    read_to: usize,
    /// Where the neighbourhood of the last real Cyrillic or Greek word ends.
    native_to: usize,
}

impl LookAlikes {
    /// Judges the word around `at`. Hyphens and digits end it, for the sake of "α-helix".
    fn read_word(&mut self, text: &str, at: usize) {
        let belongs =
            |entry: Entry| matches!(entry.kind(), kind::LETTER | kind::ACCENT | kind::INVISIBLE);
        let start = text[..at].trim_end_matches(|character| belongs(entry(character))).len();
        let word = start..end_of_run(text, at, belongs);
        self.read_to = word.end;
        let letters = Letters::of(&text[word.clone()]);
        if letters.latin > 0 {
            if letters.is_disguised_mixture() {
                self.mixed.push(word);
            }
        } else if letters.foreign_twins == letters.foreign {
            let end = text.len().min(word.end + NEIGHBOURHOOD);
            let around = &text.as_bytes()[start.saturating_sub(NEIGHBOURHOOD)..end];
            if start >= self.native_to && around.iter().any(u8::is_ascii_alphabetic) {
                self.whole.push(word);
            }
        } else if letters.foreign > 1 {
            self.native_to = word.end + NEIGHBOURHOOD;
            while self.whole.pop_if(|last| last.end + NEIGHBOURHOOD > start).is_some() {}
        }
    }
}

/// Whether `word` is a product of variables: its non-Latin letters are all in use as mathematical
/// symbols, and its shape or its context is that of a formula.
fn is_formula(text: &str, word: Range<usize>) -> bool {
    let letters = &text[word.clone()];
    let is_foreign = |letter: &char| entry(*letter).traits() & traits::CYRILLIC_OR_GREEK != 0;
    if !letters.chars().filter(is_foreign).all(is_greek_symbol) {
        return false;
    }
    let (before, after) = (&text[..word.start], &text[word.end..]);
    let has_word_shape = letters.chars().nth(1).is_some()
        && letters.contains(|letter: char| "aeiouyAEIOUYαειυωάέήίόύώ".contains(letter))
        && !letters.chars().skip(1).any(char::is_uppercase);
    let has_argument_or_index =
        after.starts_with(|next: char| next == '(' || next.is_ascii_digit());
    let preceding = before.chars().rev().take(FORMULA_CONTEXT_LENGTH);
    let mut context = preceding.chain(after.chars().take(FORMULA_CONTEXT_LENGTH));
    !has_word_shape || has_argument_or_index || context.any(is_math_operator)
}

/// Whether formulas use `letter`. They avoid omicron and the capitals that look Latin, except for
/// upsilon and chi.
fn is_greek_symbol(letter: char) -> bool {
    let is_twin = entry(letter).traits() & traits::TWIN != 0;
    matches!(letter, '\u{370}'..='\u{3ff}' | '\u{1f00}'..='\u{1fff}')
        && (!is_twin || matches!(letter, 'ν' | 'ρ' | 'ι' | 'υ' | 'Υ' | 'Χ'))
}

fn is_math_operator(character: char) -> bool {
    matches!(character, '=' | '+' | '^' | '±' | '×' | '·' | '‖' | '′' | '⟨' | '⟩' | '←'..='⋿')
}

/// Counts of a word's letters. Foreign ones are Cyrillic or Greek.
#[derive(Default)]
struct Letters {
    latin: usize,
    latin_twins: usize,
    foreign: usize,
    foreign_twins: usize,
    similar: usize,
    /// Whether a similar letter stands between small Latin ones, which a symbol seldom does.
    has_similar_inside: bool,
}

impl Letters {
    fn of(word: &str) -> Self {
        let mut letters = Self::default();
        let (mut after_small_latin, mut after_similar) = (false, false);
        for character in word.chars() {
            let has = |wanted: u8| entry(character).traits() & wanted != 0;
            if has(traits::LATIN) {
                letters.latin += 1;
                letters.latin_twins += usize::from(has(traits::TWIN));
                letters.has_similar_inside |= after_similar && character.is_ascii_lowercase();
                (after_small_latin, after_similar) = (character.is_ascii_lowercase(), false);
            } else if has(traits::CYRILLIC_OR_GREEK) {
                letters.foreign += 1;
                letters.foreign_twins += usize::from(has(traits::TWIN));
                letters.similar += usize::from(has(traits::SIMILAR));
                after_similar = after_small_latin && has(traits::SIMILAR);
            }
        }
        letters
    }

    /// Whether a word of both groups passes for a word of one, unlike "μm", "Δx" or "TNFα".
    fn is_disguised_mixture(&self) -> bool {
        let passes_for_latin = self.foreign_twins + self.similar == self.foreign
            && (self.foreign_twins > 0 || self.has_similar_inside && self.latin >= 3);
        let passes_for_foreign = self.latin_twins == self.latin && self.foreign >= 3;
        passes_for_latin || passes_for_foreign
    }
}
