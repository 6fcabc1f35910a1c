//! Markdown: CommonMark with the extensions of GitHub and Pandoc. It is converted to HTML, so that
//! embedded HTML has its usual effect.

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd, TextMergeStream};

use super::encoded_data::strip_encoded_data;
use super::latex::convert_formula;
use crate::extract::decode::Decoder;
use crate::extract::document::Document;
use crate::extract::error::ExtractionError;
use crate::extract::html;

/// Citation keys, attributes and template tags are shorter. Longer spans are kept as prose.
const MAX_DIRECTIVE_BYTES: usize = 200;
/// Shorter alternative text is a file name or a placeholder, not a caption.
const MIN_CAPTION_WORD_COUNT: usize = 4;

pub fn parse(bytes: Vec<u8>, decoder: Decoder) -> Result<Document, ExtractionError> {
    let source = decoder.decode(bytes)?;
    let text = source.text.replace("\r\n", "\n").replace('\r', "\n");
    html::parse_decoded(Document { text: convert_to_html(&text), ..source })
}

pub fn convert_to_html(source: &str) -> String {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_MATH
        | Options::ENABLE_GFM
        | Options::ENABLE_DEFINITION_LIST
        | Options::ENABLE_WIKILINKS;
    let source = replace_front_matter(source).map_or(source.into(), std::borrow::Cow::Owned);
    let mut parser = TextMergeStream::new(Parser::new_ext(&source, options));
    let mut filter = EventFilter::default();
    let events = std::iter::from_fn(|| {
        while filter.output.is_empty() {
            filter.push_event(parser.next()?);
        }
        filter.output.pop_front()
    });
    let mut html = String::with_capacity(source.len());
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

/// Replaces YAML or TOML front matter by the fields that a rendered document displays.
fn replace_front_matter(source: &str) -> Option<String> {
    let mut lines = source.trim_start().split_inclusive('\n');
    let fence = lines.next()?.trim_end();
    let separator = match fence {
        "---" => ':',
        "+++" => '=',
        _ => return None,
    };
    let (mut output, mut is_displayed, mut has_field) = (String::new(), false, false);
    loop {
        let line = lines.next()?.trim_end();
        if line == fence || line == "..." {
            return has_field.then(|| output + "\n\n" + &lines.collect::<String>());
        }
        let is_key = |key: &str| !key.is_empty() && !key.trim_end().contains(char::is_whitespace);
        let value = match line.split_once(separator) {
            Some((key, value)) if is_key(key) => {
                let key = key.trim_end();
                is_displayed = matches!(key, "title" | "subtitle" | "abstract");
                has_field = true;
                output.push_str(if key.ends_with("title") && is_displayed {
                    "\n\n# "
                } else {
                    "\n\n"
                });
                value
            }
            _ if line.is_empty() || line.starts_with([' ', '\t', '-', '#', '[', ']']) => line,
            // The fence is a thematic break above prose.
            _ => return None,
        };
        if is_displayed && !matches!(value.trim(), "|" | ">" | "|-" | ">-") {
            output.extend([value.trim().trim_matches(['"', '\'']), " "]);
        }
    }
}

/// Removes the syntax that the parser leaves in text events.
#[derive(Default)]
struct EventFilter<'a> {
    output: std::collections::VecDeque<Event<'a>>,
    is_in_code_block: bool,
    /// Jupyter and Pandoc typeset a LaTeX environment without dollar signs.
    is_in_latex: bool,
    is_line_start: bool,
    /// The number of open brackets since the start of an inline note, `^[`.
    note_depth: usize,
    image_depth: usize,
    /// The alternative text of an image at the start of a line.
    caption: Option<String>,
}

impl<'a> EventFilter<'a> {
    fn push_event(&mut self, event: Event<'a>) {
        let starts_line = matches!(event, Event::Start(Tag::Paragraph) | Event::SoftBreak);
        let is_line_start = std::mem::replace(&mut self.is_line_start, starts_line);
        match event {
            Event::Start(Tag::Image { .. }) => {
                self.caption = is_line_start.then(String::new);
                self.image_depth += 1;
            }
            Event::End(TagEnd::Image) => {
                self.image_depth -= 1;
                self.push_html("<img>");
                let caption = self.caption.take().unwrap_or_default();
                if caption.split_whitespace().count() >= MIN_CAPTION_WORD_COUNT {
                    self.push_html("<figcaption>");
                    self.push_text(&caption);
                    self.push_html("</figcaption>");
                }
            }
            _ if self.image_depth > 0 => match (&mut self.caption, event) {
                (Some(caption), Event::Text(text) | Event::Code(text)) => caption.push_str(&text),
                (Some(caption), Event::SoftBreak) => caption.push(' '),
                _ => {}
            },
            // A reference link repeats its URL, which would multiply the size of the HTML.
            Event::Start(Tag::Link { .. }) => self.output.push_back(Event::Start(Tag::Link {
                link_type: LinkType::Inline,
                dest_url: "".into(),
                title: "".into(),
                id: "".into(),
            })),
            Event::Text(text) if self.is_in_code_block => self.push_text(&text),
            Event::Text(text)
                if is_line_start
                    && text.starts_with(":::")
                    && text.len() <= MAX_DIRECTIVE_BYTES => {}
            Event::Text(text)
                if self.is_in_latex || is_line_start && text.starts_with("\\begin{") =>
            {
                self.is_in_latex = true;
                self.push_text(&format!(" {} ", convert_formula(&text)));
            }
            Event::Text(text) => self.push_prose(&text),
            Event::Code(text) => self.push_text(&text),
            Event::InlineMath(formula) => self.push_text(&convert_formula(&formula)),
            Event::DisplayMath(formula) => {
                self.push_text(&format!(" {} ", convert_formula(&formula)))
            }
            // Prose that mentions such a tag must not turn the rest of the file into its content.
            Event::InlineHtml(tag)
                if matches!(
                    &*tag,
                    "<script>"
                        | "<style>"
                        | "<title>"
                        | "<textarea>"
                        | "<template>"
                        | "<iframe>"
                        | "<select>"
                        | "<video>"
                        | "<audio>"
                        | "<xml>"
                ) =>
            {
                self.push_text(&tag)
            }
            _ => {
                self.is_in_code_block = matches!(event, Event::Start(Tag::CodeBlock(_)));
                if matches!(
                    event,
                    Event::End(
                        TagEnd::Paragraph | TagEnd::Item | TagEnd::TableCell | TagEnd::Heading(_)
                    )
                ) {
                    (self.note_depth, self.is_in_latex) = (0, false);
                }
                self.output.push_back(event);
            }
        }
    }

    fn push_html(&mut self, html: &'static str) {
        self.output.push_back(Event::InlineHtml(html.into()));
    }

    fn push_text(&mut self, text: &str) {
        self.output.push_back(Event::Text(strip_encoded_data(text).into_owned().into()));
    }

    fn push_prose(&mut self, mut text: &str) {
        let mut search_start = 0;
        while let Some(offset) = text[search_start..].find(['[', ']', '{', '^']) {
            let (before, rest) = text.split_at(search_start + offset);
            let (length, html) = match rest.as_bytes() {
                _ if let Some(length) = measure_directive(rest) => (length, ""),
                [b'^', b'[', ..] if self.note_depth == 0 => {
                    self.note_depth = 1;
                    (2, "<span role=doc-footnote>")
                }
                [b']', ..] if self.note_depth == 1 => {
                    self.note_depth = 0;
                    (1, "</span>")
                }
                other => {
                    match other[0] {
                        b'[' if self.note_depth > 0 => self.note_depth += 1,
                        b']' => self.note_depth = self.note_depth.saturating_sub(1),
                        _ => {}
                    }
                    search_start = before.len() + 1;
                    continue;
                }
            };
            self.push_text(before);
            self.push_html(html);
            (text, search_start) = (&rest[length..], 0);
        }
        self.push_text(text);
    }
}

/// The length of the citation, attribute list or template tag at the start of `text`.
fn measure_directive(text: &str) -> Option<usize> {
    let terminator = match text.as_bytes() {
        [b'[', b'@', ..] | [b'[', b'-', b'@', ..] => "]",
        [b'{', b'{', b'<' | b'%', ..] => "}}",
        [b'{', b'%', ..] => "%}",
        [b'{', b'#' | b'.' | b':', ..] | [b'{', b'-', b'}', ..] => "}",
        _ if text.starts_with("{width=") || text.starts_with("{height=") => "}",
        _ => return None,
    };
    let end = text[..text.floor_char_boundary(MAX_DIRECTIVE_BYTES)].find(terminator)?;
    let words = text[..end].split_whitespace();
    let plain_word_count = words.filter(|word| word.chars().all(char::is_alphabetic)).count();
    (plain_word_count <= 3).then_some(end + terminator.len())
}
