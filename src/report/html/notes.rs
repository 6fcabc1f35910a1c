//! The data of `notes.html`, the lists of exclusions and flags.

use super::document::{NumberedPassage, format_flag_id, get_max_flag_count};
use super::layout::{Direction, find_main_direction};
use crate::report::excerpt::{CharText, Excerpt, split_head};
use crate::report::{Report, wording};

const MAX_EXCERPT_CHARS: usize = 150;

pub(super) struct NoteGroup {
    pub title: &'static str,
    pub explanation: &'static str,
    /// Includes the items that are not listed.
    pub item_count: usize,
    pub items: Vec<NoteItem>,
}

pub(super) struct NoteItem {
    /// The id of an element in the document, and its location as link text.
    pub link: Option<(String, String)>,
    pub text: String,
    pub direction: Direction,
    /// The number of words that follow `text` and are omitted.
    pub omitted_word_count: usize,
}

impl NoteGroup {
    fn new((title, explanation): (&'static str, &'static str), items: Vec<NoteItem>) -> Self {
        Self { title, explanation, item_count: items.len(), items }
    }
}

impl NoteItem {
    fn new(link: Option<(String, String)>, text: String) -> Self {
        let direction = find_main_direction(&text).unwrap_or_default();
        Self { link, text, direction, omitted_word_count: 0 }
    }

    /// Shows only the start of `text`, all of which is in the section "Document".
    fn from_excerpt(link: (String, String), text: &str) -> Self {
        let (head, tail) = split_head(text, MAX_EXCERPT_CHARS);
        let item = Self::new(Some(link), Excerpt::plain(head).line(usize::MAX));
        Self { omitted_word_count: wording::count_words(tail), ..item }
    }
}

/// The excluded ranges, the passages that are excluded for another reason, and `set_aside`.
pub(super) fn group_exclusions(
    report: &Report,
    text: &CharText,
    passages: &[NumberedPassage],
) -> Vec<NoteGroup> {
    let mut exclusions = Vec::new();
    for (range, number) in report.excluded.iter().zip(1..) {
        exclusions.push((range.reason, format!("x{number}"), range.offset, range.length));
    }
    let range_groups = wording::grouped(&report.excluded, |range| range.reason);
    for NumberedPassage { number, passage, .. } in passages {
        if let Some(reason) = passage.excluded
            && range_groups.iter().all(|(range_reason, _)| *range_reason != reason)
        {
            exclusions.push((reason, format!("d{number}"), passage.offset, passage.length));
        }
    }
    let mut groups = Vec::new();
    for (reason, members) in wording::grouped(&exclusions, |(reason, ..)| *reason) {
        let items = members.into_iter().map(|(_, element_id, offset, length)| {
            let link = (element_id.clone(), wording::character_place(report, text, *offset));
            NoteItem::from_excerpt(link, text.slice(*offset, *length))
        });
        groups.push(NoteGroup::new(wording::describe_exclusion(reason), items.collect()));
    }
    if !report.set_aside.is_empty() {
        let explanation = "The document’s own entry among the sources was not searched.";
        let items = report.set_aside.iter().map(|id| NoteItem::new(None, id.clone()));
        groups.push(NoteGroup::new(("set aside", explanation), items.collect()));
    }
    groups
}

pub(super) fn group_flags(report: &Report, text: &CharText) -> Vec<NoteGroup> {
    let groups = wording::grouped(&report.flags, |flag| flag.kind).into_iter();
    Vec::from_iter(groups.map(|(kind, flags)| {
        let items = flags.iter().take(get_max_flag_count(kind)).zip(1..).map(|(flag, number)| {
            let location = wording::character_place(report, text, flag.offset);
            let link = Some((format_flag_id(kind, number), location));
            NoteItem::new(link, wording::flagged(text, flag, usize::MAX))
        });
        let group = NoteGroup::new(wording::describe_flag(kind), items.collect());
        NoteGroup { item_count: flags.len(), ..group }
    }))
}
