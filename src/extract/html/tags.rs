//! Categories of HTML, SVG and MathML elements.

use crate::extract::writer::Gap;

pub const HEADINGS: [&str; 6] = ["h1", "h2", "h3", "h4", "h5", "h6"];

/// Other prefixes stay: Word's `o:p` is not a paragraph.
pub fn strip_namespace_prefix(tag: &str) -> &str {
    match tag.split_once(':') {
        Some(("h" | "html" | "xhtml" | "svg" | "m" | "mml", name)) if !name.is_empty() => name,
        _ => tag,
    }
}

/// The separator at the start and end of an element without author styles.
pub fn get_default_gap(tag: &str) -> Gap {
    match tag {
        "br" | "text" | "foreignobject" | "mtr" => Gap::Line,
        "img" | "input" | "button" | "select" | "textarea" | "mtd" | "iframe" => Gap::Space,
        "address" | "article" | "aside" | "blockquote" | "body" | "caption" | "center" | "dd"
        | "details" | "dialog" | "dir" | "div" | "dl" | "dt" | "fieldset" | "figcaption"
        | "figure" | "footer" | "form" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "header"
        | "hgroup" | "hr" | "legend" | "li" | "listing" | "main" | "menu" | "nav" | "ol" | "p"
        | "plaintext" | "pre" | "search" | "section" | "summary" | "table" | "tbody" | "td"
        | "tfoot" | "th" | "thead" | "tr" | "ul" | "xmp" => Gap::Paragraph,
        _ => Gap::None,
    }
}

/// Elements that have no end tag.
pub fn is_void(tag: &str) -> bool {
    matches!(tag, "area" | "base" | "basefont" | "br" | "col" | "embed" | "frame" | "hr" | "img")
        || matches!(tag, "input" | "link" | "meta" | "param" | "source" | "track" | "wbr")
}

/// Elements that do not imply the start of `body`.
pub fn is_metadata(tag: &str) -> bool {
    matches!(tag, "base" | "link" | "meta" | "script" | "style" | "title")
}

/// Elements whose content is not the document's text.
pub fn is_skipped(tag: &str) -> bool {
    matches!(tag, "script" | "style" | "title" | "xml" | "desc" | "metadata" | "rp" | "rt")
        || matches!(tag, "annotation" | "annotation-xml" | "mphantom" | "select" | "datalist")
        || matches!(tag, "audio" | "video" | "noembed")
}

/// Elements that paint an image.
pub fn is_graphic(tag: &str) -> bool {
    matches!(tag, "img" | "svg" | "video" | "canvas" | "object" | "embed" | "iframe")
}

/// How many of the open elements, innermost first, a start tag closes, as `<li>` closes an `<li>`.
pub fn count_implied_end_tags<'a>(tag: &str, open_tags: impl Iterator<Item = &'a str>) -> usize {
    /// Keeps the search short where thousands of elements are never closed.
    const MAX_SEARCH_DEPTH: usize = 16;
    let closed_tags: &[&str] = match tag {
        "li" => &["p", "li"],
        "dd" | "dt" => &["p", "dd", "dt"],
        "td" | "th" => &["td", "th", "caption"],
        "tr" => &["td", "th", "caption", "tr"],
        "tbody" | "tfoot" | "thead" => &["td", "th", "caption", "tr", "tbody", "tfoot", "thead"],
        "a" => &["a"],
        "rb" | "rp" | "rt" => {
            return open_tags.take(1).filter(|open| matches!(*open, "rb" | "rp" | "rt")).count();
        }
        "input" | "textarea" => &["select"],
        _ if get_default_gap(tag) == Gap::Paragraph => &["p"],
        _ => return 0,
    };
    let is_scope_boundary = |open: &str| match tag {
        _ if closed_tags.contains(&"td") => matches!(open, "table" | "body"),
        "li" | "dd" | "dt" if open == "div" => false,
        _ => get_default_gap(open) == Gap::Paragraph || matches!(open, "template" | "svg"),
    };
    let mut closed_count = 0;
    for (depth, open) in open_tags.take(MAX_SEARCH_DEPTH).enumerate() {
        if closed_tags.contains(&open) {
            closed_count = depth + 1;
        } else if is_scope_boundary(open) {
            break;
        }
    }
    closed_count
}
