//! The data of `group.html`, which shows any two occurrences of one group side by side.

use std::hash::Hash;

use askama::Template;
use serde::Serialize;

use super::layout::find_main_direction;
use super::sharing::{Member, Sharing, format_script_data};
use crate::analysis::{WORD_SIZE, Words};
use crate::report::escape::printable;
use crate::report::group_wording::format_fields;
use crate::report::{Group, Occurrence, wording};

/// The page marks the runs of at least this many words that both occurrences have.
const MIN_RUN_WORDS: u32 = 3;

#[derive(Template)]
#[template(path = "group.html", config = "src/report/html/askama.toml")]
pub(super) struct GroupPage<'a> {
    group: &'a Group,
    overview_name: &'a str,
    pub rows: Vec<OccurrenceRow<'a>>,
    has_shares: bool,
    has_metadata: bool,
    data: PageData<'a>,
}

pub(super) struct OccurrenceRow<'a> {
    occurrence: &'a Occurrence,
    member: &'a Member,
    word_count: usize,
    /// Its share of the document's words, if the document's report is known.
    pub share: Option<f64>,
}

/// The input of `group.js`. The words are normalized here, so that the script compares only numbers
/// and agrees with the search on case, accents and look-alike letters.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PageData<'a> {
    min_run_size: u32,
    tokens: Vec<Token<'a>>,
    /// The distinct texts, as indexes into `tokens`.
    texts: Vec<Vec<usize>>,
    /// Each occurrence's index in `texts`, and its writing direction.
    occurrences: Vec<(usize, &'static str)>,
    labels: Vec<String>,
}

/// The text before a word, the word, the number of its normalized form, and its size.
type Token<'a> = (&'a str, &'a str, Option<usize>, u32);

impl<'a> GroupPage<'a> {
    const KIND: &'static str = "Passage group";

    /// `members` has the index in `sharing` of each occurrence's document.
    pub fn new(
        group: &'a Group,
        members: &[usize],
        sharing: &'a Sharing,
        overview_name: &'a str,
    ) -> Self {
        let (data, word_counts) = encode_occurrences(&group.occurrences);
        let labels = (1..).zip(members).map(|(number, &member)| {
            format!("{number}. {}", printable(&sharing.get_member(member).id))
        });
        let data = PageData { labels: labels.collect(), ..data };
        let rows = group.occurrences.iter().zip(members).zip(word_counts);
        let rows = Vec::from_iter(rows.map(|((occurrence, &member), word_count)| {
            let member = sharing.get_member(member);
            let share = member.word_count.map(|total| word_count as f64 / f64::from(total.max(1)));
            // An occurrence can contain words that are unmatched or excluded.
            let share =
                share.zip(member.similarity).map(|(share, similarity)| share.min(similarity));
            OccurrenceRow { occurrence, member, word_count, share }
        }));
        Self {
            has_shares: rows.iter().any(|row| row.share.is_some()),
            has_metadata: group.occurrences.iter().any(|it| !it.metadata.is_empty()),
            group,
            overview_name,
            rows,
            data,
        }
    }
}

/// Also returns the word count of each occurrence.
fn encode_occurrences(occurrences: &[Occurrence]) -> (PageData<'_>, Vec<usize>) {
    let (mut tokens, mut texts) = (Interner::default(), Interner::default());
    let mut normalized_words = foldhash::HashMap::<Vec<u8>, usize>::default();
    let (mut encoded, mut word_counts) = (Vec::new(), Vec::new());
    for occurrence in occurrences {
        let (text, words) = (occurrence.text.as_str(), Words::new(&occurrence.text));
        let (mut token_indexes, mut position) = (Vec::with_capacity(words.len() + 1), 0);
        for word in 0..words.len() {
            // One character can normalize to several words, whose spans then overlap.
            let span = words.span(word);
            let (start, end) = (span.start.max(position), span.end.max(position));
            let key = normalized_words.get(words.word(word)).copied().unwrap_or_else(|| {
                normalized_words.insert(words.word(word).to_vec(), normalized_words.len());
                normalized_words.len() - 1
            });
            let size = words.size(word..word + 1);
            let token = (&text[position..start], &text[start..end], Some(key), size);
            token_indexes.push(tokens.intern_value(token));
            position = end;
        }
        token_indexes.push(tokens.intern_value((&text[position..], "", None, 0)));
        encoded.push((
            texts.intern_value(token_indexes),
            find_main_direction(text).unwrap_or_default().as_str(),
        ));
        word_counts.push(words.size(0..words.len()).div_ceil(WORD_SIZE) as usize);
    }
    let data = PageData {
        min_run_size: MIN_RUN_WORDS * WORD_SIZE,
        tokens: tokens.into_values(),
        texts: texts.into_values(),
        occurrences: encoded,
        labels: Vec::new(),
    };
    (data, word_counts)
}

/// Numbers distinct values in the order of their first use.
#[derive(Default)]
struct Interner<T>(foldhash::HashMap<T, usize>);

impl<T: Eq + Hash> Interner<T> {
    fn intern_value(&mut self, value: T) -> usize {
        let next_index = self.0.len();
        *self.0.entry(value).or_insert(next_index)
    }

    fn into_values(self) -> Vec<T> {
        let mut entries = Vec::from_iter(self.0);
        entries.sort_unstable_by_key(|&(_, index)| index);
        entries.into_iter().map(|(value, _)| value).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_reproduce_each_text() {
        let alphabet = Vec::from_iter("ab É.\n-’½㈱ﬁ热ภา\u{301}\u{ad}\u{200b}𝔸а".chars());
        let mut random = fastrand::Rng::with_seed(1);
        let occurrences = Vec::from_iter((0..500).map(|_| Occurrence {
            text: (0..random.usize(..30)).filter_map(|_| random.choice(&alphabet)).collect(),
            ..Occurrence::default()
        }));
        let (data, _) = encode_occurrences(&occurrences);
        for (occurrence, &(text_index, _)) in occurrences.iter().zip(&data.occurrences) {
            let tokens = data.texts[text_index].iter().map(|&index| data.tokens[index]);
            let actual = String::from_iter(tokens.flat_map(|(gap, word, ..)| [gap, word]));
            assert_eq!(actual, occurrence.text);
        }
    }
}
