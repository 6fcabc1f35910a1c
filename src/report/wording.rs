//! The words and figures that the formats for people have in common.

use std::collections::{BTreeMap, BTreeSet};

use super::excerpt::{CharText, Excerpt};
use super::{AlsoIn, Decision, Exclusion, Flag, FlagKind, Kind, Passage, Report, Source, Status};
use crate::analysis::{WORD_SIZE, Words, is_unspaced_letter};
use crate::metadata::{DATE_FIELD, TITLE_FIELD, find_field};

/// A share from 0 to 1 as a whole percentage. Only nothing is "0%", and only everything "100%".
pub(super) fn percent(share: f64) -> String {
    match (share * 100.0).round() as u32 {
        0 if share > 0.0 => "<1%".to_owned(),
        100 if share < 1.0 => ">99%".to_owned(),
        whole => format!("{whole}%"),
    }
}

/// "12,345".
pub(super) fn number(value: usize) -> String {
    match value {
        0..1000 => value.to_string(),
        _ => format!("{},{:03}", number(value / 1000), value % 1000),
    }
}

/// "1 passage", "2 passages".
pub(super) fn count(value: usize, noun: &str) -> String {
    format!("{} {noun}{}", number(value), if value == 1 { "" } else { "s" })
}

/// The length of `text` in the unit of `Report::words`.
pub(super) fn count_words(text: &str) -> usize {
    let words = Words::new(text);
    words.size(0..words.len()).div_ceil(WORD_SIZE) as usize
}

/// "page 2, lines 40–44".
pub(super) fn place(lines: [u32; 2], pages: Option<[u32; 2]>) -> String {
    let span = |unit: &str, [first, last]: [u32; 2]| match first == last {
        true => format!("{unit} {first}"),
        false => format!("{unit}s {first}–{last}"),
    };
    match pages {
        Some(pages) => format!("{}, {}", span("page", pages), span("line", lines)),
        None => span("line", lines),
    }
}

/// "3 passages, 1 not counted".
pub(super) fn passage_count(source: &Source) -> String {
    let all = count(source.passages.len(), "passage");
    match source.passages.iter().filter(|passage| passage.excluded.is_some()).count() {
        0 => all,
        excluded if excluded == source.passages.len() => format!("{all}, not counted"),
        excluded => format!("{all}, {} not counted", number(excluded)),
    }
}

pub(super) fn shared_words(passage: &Passage) -> String {
    let words = count(passage.words as usize, "word");
    if passage.kind.is_semantic() {
        return format!("{words} in {}", count(passage.sentences.len(), "sentence pair"));
    }
    let matched_count = passage.matched_words as usize;
    let shared = format!("{} of {words} shared", number(matched_count));
    match count_partly_excluded_words(passage) {
        Some(excluded_count) => {
            format!("{shared}, {} counted", number(matched_count.saturating_sub(excluded_count)))
        }
        None => shared,
    }
}

/// The number of matched words that do not count, if the passage counts in part.
pub(super) fn count_partly_excluded_words(passage: &Passage) -> Option<usize> {
    (passage.excluded.is_none() && passage.excluded_words > 0)
        .then_some(passage.excluded_words as usize)
}

/// The unit of word counts in scripts without spaces.
pub(super) const WORD_UNIT_NOTE: &str = "Two Chinese characters count as one word, and so do three \
                                         of another script without spaces, such as kana or Thai.";

/// [`WORD_UNIT_NOTE`], if it applies to `text`.
pub(super) fn describe_word_unit(text: &str) -> Option<&'static str> {
    (!text.is_ascii() && text.contains(is_unspaced_letter)).then_some(WORD_UNIT_NOTE)
}

/// A passage's other sources under their headings: the equal ones, then the rest.
pub(super) fn other_sources(passage: &Passage) -> impl Iterator<Item = (&str, Vec<&AlsoIn>)> {
    let groups = grouped(&passage.also_in, |other| !other.equal).into_iter();
    groups.map(|(weaker, others)| (if weaker { "Also in" } else { "Equally in" }, others))
}

pub(super) fn other_source(other: &AlsoIn) -> String {
    match other.excluded {
        Some(reason) => format!("{} (not counted: {})", other.id, exclusion(reason)),
        None => other.id.clone(),
    }
}

/// Names the sources that match some of these passages just as well, so that a list of sources
/// does not single one out.
pub(super) fn equal_sources(source: &Source) -> Option<String> {
    const NAMED: usize = 2;
    let others = source.passages.iter().flat_map(|passage| &passage.also_in);
    let ids: BTreeSet<&str> = others.filter(|o| o.equal).map(|o| o.id.as_str()).collect();
    let named = Vec::from_iter(ids.iter().copied().take(NAMED)).join(", ");
    let more = if ids.len() > NAMED { " and others" } else { "" };
    let is_shared = |passage: &Passage| passage.also_in.iter().any(|other| other.equal);
    let part = if source.passages.iter().all(is_shared) { "" } else { "in part " };
    (!ids.is_empty()).then(|| format!("{part}equally in {named}{more}"))
}

/// Tells of the other sources that are counted but not listed.
pub(super) fn unlisted_sources(passage: &Passage) -> Option<String> {
    let all = passage.also_in_count as usize;
    let unlisted = all.checked_sub(passage.also_in.len()).filter(|&unlisted| unlisted > 0)?;
    Some(format!("And in {} more ({} in all)", number(unlisted), count(all, "other source")))
}

/// The title and the date of a source, which is all the metadata that a page may show.
pub(super) fn format_citation(source: &Source) -> Option<String> {
    let values = [TITLE_FIELD, DATE_FIELD].map(|field| find_field(&source.metadata, field));
    let values = Vec::from_iter(values.into_iter().flatten());
    (!values.is_empty()).then(|| Excerpt::plain(&values.join(", ")).line(300))
}

/// States that the similarity includes sources below the minimum for listing.
pub(super) fn describe_hidden_sources(report: &Report) -> Option<String> {
    let source_count = Some(report.unlisted_source_count as usize).filter(|&it| it > 0)?;
    Some(format!(
        "Not listed: {} below the minimum source similarity. This does not change the score.",
        count(source_count, "source")
    ))
}

/// The similarity with nothing excluded, where that differs.
pub(super) fn without_exclusions(report: &Report) -> Option<f64> {
    report.similarity_without_exclusions.filter(|&all| Some(all) != report.similarity)
}

/// The similarity of shared words alone, where paraphrases or translations add to it.
pub(super) fn get_lexical_similarity(report: &Report) -> Option<f64> {
    report.lexical_similarity.filter(|&lexical| Some(lexical) != report.similarity)
}

/// The caveat for a report that has paraphrases or translations.
pub(super) fn describe_semantic_evidence(report: &Report) -> Option<&'static str> {
    let mut passages = report.sources.iter().flat_map(|source| &source.passages);
    passages.any(|passage| passage.kind.is_semantic()).then_some(SEMANTIC_NOTE)
}

const SEMANTIC_NOTE: &str = "Paraphrases and translations are a language model’s estimate \
    of equal meaning. That is weaker evidence than shared words: compare the sentences yourself.";

/// Why a document has no similarity.
pub(super) fn not_checked(status: Status) -> Option<&'static str> {
    match status {
        Status::Checked => None,
        Status::TooShort => Some("too short"),
        Status::Unreadable => Some("unreadable"),
    }
}

pub(super) fn kind(kind: Kind) -> &'static str {
    match kind {
        Kind::Verbatim => "verbatim",
        Kind::Edited => "edited",
        Kind::Summary => "summary",
        Kind::Paraphrase => "paraphrase",
        Kind::Translation => "translation",
    }
}

/// The label of an exclusion, and a sentence that explains it.
pub(super) fn describe_exclusion(reason: Exclusion) -> (&'static str, &'static str) {
    match reason {
        Exclusion::Quote => ("quotation", "Text in quotation marks, and block quotations."),
        Exclusion::Bibliography => ("bibliography", "The list of references."),
        Exclusion::Template => ("template text", "The assignment’s own wording."),
        Exclusion::Source => {
            ("excluded source", "Text from a source that was named as not counting.")
        }
        Exclusion::SameField => (
            "same author or series",
            "Text from a source with the same author, series or the like.",
        ),
        Exclusion::Common => ("common text", "Text that many sources share."),
        Exclusion::HeaderFooter => {
            ("header or footer", "Running headers, footers and page numbers.")
        }
        Exclusion::Boilerplate => {
            ("boilerplate", "Licence lines, declarations, title pages and similar standard text.")
        }
        Exclusion::LowComplexity => {
            ("repetitive numbers", "Numbers that independent tables share by chance.")
        }
        Exclusion::Later => ("later source", "Text from a source dated after the document."),
        Exclusion::Reviewer => ("reviewer", "A reviewer dismissed it."),
    }
}

pub(super) fn exclusion(reason: Exclusion) -> &'static str {
    describe_exclusion(reason).0
}

/// What `decision` dismisses: "a.txt", "the text from line 3" or "the match with a.txt from line 3".
pub(super) fn describe_decision(decision: &Decision, report: &Report, text: &CharText) -> String {
    let source = decision.source.as_deref().unwrap_or("an anonymous source");
    match decision.offset.map(|offset| character_place(report, text, offset)) {
        None => source.to_owned(),
        Some(start) if decision.has_source() => format!("the match with {source} from {start}"),
        Some(start) => format!("the text from {start}"),
    }
}

/// The label of a flag, and a sentence that explains it.
pub(super) fn describe_flag(kind: FlagKind) -> (&'static str, &'static str) {
    match kind {
        FlagKind::LookAlike => (
            "Look-alike letters",
            "Cyrillic or Greek letters in Latin text. A change of keyboard or a scan can cause them.",
        ),
        FlagKind::Invisible => (
            "Invisible characters",
            "Characters that show nothing. Web pages and word processors often leave them behind.",
        ),
        FlagKind::HiddenText => {
            ("Hidden text", "Text that the file’s formatting hides. It was left out of the check.")
        }
    }
}

pub(super) fn flag(kind: FlagKind) -> &'static str {
    describe_flag(kind).0
}

/// Explains the source excerpts of an anonymous report.
pub(super) const REDACTION_NOTE: &str = "Source excerpts show only the shared words, as the \
                                         document spells them. […] marks a gap.";

/// The [`place`] of one character.
pub(super) fn character_place(report: &Report, text: &CharText, offset: u32) -> String {
    let page = report.pages.partition_point(|&start| start <= offset) as u32;
    place([text.line(offset); 2], (page > 0).then_some([page; 2]))
}

/// What a flag points at, in a form that can be seen. Text loses its middle past `max_chars`.
pub(super) fn flagged(text: &CharText, flag: &Flag, max_chars: usize) -> String {
    const MAX_CODE_COUNT: usize = 4;
    let marked = text.slice(flag.offset, flag.length);
    let codes = |first: char| {
        let mut unusual = marked.chars().filter(|&c| c >= first);
        let listed = unusual.by_ref().take(MAX_CODE_COUNT);
        let listed = Vec::from_iter(listed.map(|c| format!("U+{:04X}", u32::from(c)))).join(" ");
        match unusual.count() {
            0 => listed,
            unlisted_count => format!("{listed} and {} more", number(unlisted_count)),
        }
    };
    match flag.kind {
        FlagKind::HiddenText => {
            Excerpt::plain(flag.text.as_deref().unwrap_or(marked)).line(max_chars)
        }
        // Greek and Cyrillic start here, after the Latin letters and their accents.
        FlagKind::LookAlike => {
            format!("{} ({})", Excerpt::plain(marked).line(max_chars), codes('\u{370}'))
        }
        FlagKind::Invisible => codes('\u{80}'),
    }
}

/// Items by key, in the keys' order.
pub(super) fn grouped<T, K: Ord>(items: &[T], key: impl Fn(&T) -> K) -> Vec<(K, Vec<&T>)> {
    let mut groups = BTreeMap::<K, Vec<&T>>::new();
    for item in items {
        groups.entry(key(item)).or_default().push(item);
    }
    groups.into_iter().collect()
}
