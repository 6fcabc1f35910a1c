//! The data of `document.html`: the text with its passages, exclusions, flags and page breaks.
//!
//! These ranges overlap and HTML elements cannot, so one sweep splits the text at every boundary.

use std::collections::BTreeSet;
use std::ops::Range;

use super::layout::{Block, Direction, find_paragraph_ends, split_blocks};
use crate::analysis::is_unspaced_letter;
use crate::analysis::ranges::union;
use crate::report::excerpt::CharText;
use crate::report::{Exclusion, FlagKind, Passage, Report, wording};

/// More badges at one position would hide the text.
const MAX_CONSECUTIVE_BADGES: usize = 4;
/// An obfuscated book can have a flag in every word.
const MAX_MARKED_CHARACTER_FLAGS: usize = 2000;
/// A printed passage repeats its label within twice these intervals, so on every page.
const LABEL_INTERVAL_BYTES: usize = 800;
const LABEL_INTERVAL_LINES: usize = 10;

#[derive(Clone, Copy)]
pub(super) struct NumberedPassage<'a> {
    /// The position in document order, from 1.
    pub number: usize,
    /// The position of its source in `Report::sources`, from 1.
    pub source_number: usize,
    pub passage: &'a Passage,
}

pub(super) enum Node<'a> {
    ParagraphEnd,
    /// The start of a block of this many bytes.
    BlockStart(usize, Direction),
    PageStart(usize),
    ExclusionStart(usize, Exclusion),
    /// The start of a passage, and whether its badge is collapsed until it is selected.
    PassageStart(NumberedPassage<'a>, bool),
    /// Names the passage of the following text in print, where colour cannot.
    PassageContinuation(NumberedPassage<'a>),
    PassageEnd(NumberedPassage<'a>),
    Flag(usize, FlagKind),
    Span(Span<'a>),
}

/// Text with one primary passage and one exclusion state.
pub(super) struct Span<'a> {
    pub passage: Option<NumberedPassage<'a>>,
    pub is_excluded: bool,
    pub fragments: Vec<Fragment<'a>>,
}

pub(super) struct Fragment<'a> {
    pub text: &'a str,
    pub is_shared: bool,
    pub is_look_alike: bool,
}

/// Events at one byte position are processed in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    /// The end of the passage with this index.
    PassageEnd(usize),
    ParagraphEnd,
    BlockStart(usize, Direction),
    PageStart(usize),
    ExclusionStart(usize, Exclusion),
    /// A word boundary that starts a label interval.
    LabelPosition,
    PassageStart(usize),
    Flag(usize, FlagKind),
    /// The start or end of a range of this layer. The ranges of a layer are disjoint.
    Toggle(Layer),
    TextEnd,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Layer {
    Shared,
    Excluded,
    LookAlike,
}

pub(super) fn number_passages(report: &Report) -> Vec<NumberedPassage<'_>> {
    let mut passages = Vec::new();
    for (source, source_number) in report.sources.iter().zip(1..) {
        passages.extend(source.passages.iter().map(|passage| (source_number, passage)));
    }
    passages.sort_by_key(|(_, passage)| passage.offset);
    (passages.into_iter().zip(1..))
        .map(|((source_number, passage), number)| NumberedPassage {
            number,
            source_number,
            passage,
        })
        .collect()
}

/// The element id of the flag that has this `number` among the flags of its `kind`.
pub(super) fn format_flag_id(kind: FlagKind, number: usize) -> String {
    format!("f{}-{number}", kind as u8)
}

/// How many flags of a `kind` are marked and listed. Hidden text appears nowhere else in a report.
pub(super) fn get_max_flag_count(kind: FlagKind) -> usize {
    match kind {
        FlagKind::HiddenText => usize::MAX,
        FlagKind::LookAlike | FlagKind::Invisible => MAX_MARKED_CHARACTER_FLAGS,
    }
}

pub(super) fn build_nodes<'a>(
    report: &Report,
    text: &CharText<'a>,
    passages: &[NumberedPassage<'a>],
) -> Vec<Node<'a>> {
    // Of the passages that cover a position, the first in this order is the primary one.
    let get_rank = |index: usize| {
        (passages[index].passage.excluded.is_some(), passages[index].source_number, index)
    };
    let (mut active_passages, mut active_layers) = (BTreeSet::new(), [false; 3]);
    let (mut nodes, mut start, mut badge_count) = (Vec::new(), 0, 0);
    // The passage that the most recent label names, and whether this interval has a label.
    let (mut labeled_index, mut has_label) = (None, false);
    for (position, event) in collect_events(report, text, passages) {
        if position > start {
            let [is_shared, is_excluded, is_look_alike] = active_layers;
            let fragment =
                Fragment { text: &text.as_str()[start..position], is_shared, is_look_alike };
            let primary_index = active_passages.first().map(|&(.., index): &(_, _, usize)| index);
            let primary = primary_index.map(|index| passages[index]);
            if let Some(numbered) = primary.filter(|_| primary_index != labeled_index) {
                nodes.push(Node::PassageContinuation(numbered));
                (labeled_index, has_label) = (primary_index, true);
            }
            push_fragment(&mut nodes, primary, is_excluded, fragment);
            (start, badge_count) = (position, 0);
        }
        match event {
            Event::PassageEnd(index) => {
                active_passages.remove(&get_rank(index));
                nodes.push(Node::PassageEnd(passages[index]));
            }
            Event::ParagraphEnd => nodes.push(Node::ParagraphEnd),
            Event::BlockStart(byte_count, direction) => {
                nodes.push(Node::BlockStart(byte_count, direction))
            }
            Event::PageStart(number) => nodes.push(Node::PageStart(number)),
            Event::ExclusionStart(number, reason) => {
                nodes.push(Node::ExclusionStart(number, reason))
            }
            Event::LabelPosition => {
                labeled_index = labeled_index.filter(|_| has_label);
                has_label = false;
            }
            Event::PassageStart(index) => {
                active_passages.insert(get_rank(index));
                badge_count += 1;
                let is_collapsed = badge_count > MAX_CONSECUTIVE_BADGES;
                nodes.push(Node::PassageStart(passages[index], is_collapsed));
                (labeled_index, has_label) = (Some(index), true);
            }
            Event::Flag(number, kind) => nodes.push(Node::Flag(number, kind)),
            Event::Toggle(layer) => active_layers[layer as usize] ^= true,
            Event::TextEnd => {}
        }
    }
    nodes
}

/// Appends `fragment` to the last span if that has the same style, or else starts a span.
fn push_fragment<'a>(
    nodes: &mut Vec<Node<'a>>,
    passage: Option<NumberedPassage<'a>>,
    is_in_excluded_range: bool,
    fragment: Fragment<'a>,
) {
    let is_excluded =
        is_in_excluded_range || passage.is_some_and(|numbered| numbered.passage.excluded.is_some());
    let get_number = |passage: Option<NumberedPassage>| passage.map(|numbered| numbered.number);
    match nodes.last_mut() {
        Some(Node::Span(span))
            if get_number(span.passage) == get_number(passage)
                && span.is_excluded == is_excluded =>
        {
            span.fragments.push(fragment);
        }
        _ => nodes.push(Node::Span(Span { passage, is_excluded, fragments: vec![fragment] })),
    }
}

/// All events with their byte positions, sorted.
fn collect_events(
    report: &Report,
    text: &CharText,
    passages: &[NumberedPassage],
) -> Vec<(usize, Event)> {
    let mut events = collect_layout_events(&report.text);
    let pages = report.pages.iter().zip(1..);
    events.extend(pages.map(|(&offset, number)| (text.position(offset), Event::PageStart(number))));

    let (mut shared, mut excluded, mut look_alike) = (Vec::new(), Vec::new(), Vec::new());
    for (index, NumberedPassage { passage, .. }) in passages.iter().enumerate() {
        let Range { start, end } = text.bytes(passage.offset, passage.length);
        // An empty passage would end before it starts.
        let end = end.max(text.as_str().ceil_char_boundary(start + 1));
        events.extend([(start, Event::PassageStart(index)), (end, Event::PassageEnd(index))]);
        shared.extend(passage.stretches.iter().map(|s| text.bytes(s.offset, s.length)));
    }
    for (range, number) in report.excluded.iter().zip(1..) {
        events.push((text.position(range.offset), Event::ExclusionStart(number, range.reason)));
        excluded.push(text.bytes(range.offset, range.length));
    }
    for (kind, flags) in wording::grouped(&report.flags, |flag| flag.kind) {
        for (flag, number) in flags.iter().take(get_max_flag_count(kind)).zip(1..) {
            let bytes = text.bytes(flag.offset, flag.length);
            events.push((bytes.start, Event::Flag(number, kind)));
            look_alike.extend((kind == FlagKind::LookAlike).then_some(bytes));
        }
    }
    let layers =
        [(Layer::Shared, shared), (Layer::Excluded, excluded), (Layer::LookAlike, look_alike)];
    for (layer, ranges) in layers {
        for Range { start, end } in union(ranges) {
            events.extend([(start, Event::Toggle(layer)), (end, Event::Toggle(layer))]);
        }
    }
    events.sort_unstable();
    events
}

/// The blocks, the paragraphs, the label positions and the end of `text`.
fn collect_layout_events(text: &str) -> Vec<(usize, Event)> {
    let mut events = vec![(text.len(), Event::TextEnd)];
    for Block { bytes, direction } in split_blocks(text) {
        events.push((bytes.start, Event::BlockStart(bytes.len(), direction)));
    }
    events.extend(find_paragraph_ends(text).map(|end| (end, Event::ParagraphEnd)));

    let (mut interval_start, mut line_count, mut previous) = (0, 0, ' ');
    for (position, c) in text.char_indices() {
        line_count += usize::from(c == '\n');
        if (position - interval_start >= LABEL_INTERVAL_BYTES || line_count >= LABEL_INTERVAL_LINES)
            && c.is_alphanumeric()
            && (previous.is_whitespace() || is_unspaced_letter(c))
        {
            events.push((position, Event::LabelPosition));
            (interval_start, line_count) = (position, 0);
        }
        previous = c;
    }
    events
}
