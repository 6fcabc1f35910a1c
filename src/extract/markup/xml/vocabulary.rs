//! The roles of the elements of XML vocabularies.

use crate::analysis::RegionKind::{self, *};
use crate::extract::html::tree::Node;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Vocabulary {
    Tei,
    Jats,
    /// Word 2003 XML and Flat OPC.
    Word,
    Generic,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// A block or an inline element, depending on its parent's content.
    Unspecified,
    Skipped,
    /// Its text is skipped, except in a `Content` descendant.
    Metadata,
    Content,
    Block,
    Line,
    /// May begin or end inside a word.
    Inline,
    Word,
    Region(RegionKind),
    /// Moves after the paragraph that contains it.
    Float(RegionKind),
    Note,
    /// Only one child is displayed.
    Choice,
    Latex,
}

impl Vocabulary {
    /// The vocabulary that starts at `element`, which may be inside an envelope such as OAI-PMH.
    pub fn detect(element: Node<'_>) -> Option<Self> {
        let has_child =
            |names: &[&str]| element.get_children().any(|child| names.contains(&child.get_name()));
        let has_jats_body = || {
            let mut bodies = element.get_children().filter(|child| child.get_name() == "body");
            bodies.any(|body| {
                body.get_children().any(|child| matches!(child.get_name(), "sec" | "p"))
            })
        };
        match element.get_name() {
            "tei" | "tei.2" | "teicorpus" => Some(Self::Tei),
            "article" if has_child(&["front", "back"]) || has_jats_body() => Some(Self::Jats),
            "book" | "book-part-wrapper" if has_child(&["book-meta", "book-body"]) => {
                Some(Self::Jats)
            }
            "worddocument" => Some(Self::Word),
            _ if element
                .get_attribute("w")
                .is_some_and(|namespace| namespace.contains("wordprocessingml")) =>
            {
                Some(Self::Word)
            }
            _ => None,
        }
    }

    pub fn get_role(self, element: Node<'_>) -> Role {
        let parent = element.get_parent().map_or("", Node::get_name);
        let specific = match self {
            Self::Tei => get_tei_role(element, parent),
            Self::Jats => get_jats_role(element, parent),
            Self::Word => return get_word_role(element),
            Self::Generic => None,
        };
        specific.unwrap_or_else(|| get_common_role(element, parent))
    }
}

/// The child of a `Role::Choice` element to display: the edited reading, or else the first.
pub fn select_alternative(choice: Node<'_>) -> Option<Node<'_>> {
    let mut elements = choice
        .get_children()
        .filter(|child| !matches!(child.get_name(), "" | "graphic" | "inline-graphic" | "media"));
    let is_preferred =
        |child: &Node<'_>| matches!(child.get_name(), "corr" | "reg" | "expan" | "lem" | "math");
    choice.get_children().find(is_preferred).or_else(|| elements.next())
}

fn get_tei_role(element: Node<'_>, parent: &str) -> Option<Role> {
    let kind = element.get_attribute("type").unwrap_or_default();
    Some(match element.get_name() {
        "teiheader" => Role::Metadata,
        "abstract" => Role::Content,
        "del" | "figdesc" | "facsimile" | "standoff" | "fs" | "index" | "interpgrp" | "desc" => {
            Role::Skipped
        }
        "ref" if matches!(kind, "foot" | "noteAnchor") && element.is_short_label() => Role::Skipped,
        "choice" | "app" => Role::Choice,
        "note" if matches!(parent, "bibl" | "biblstruct") => Role::Word,
        "note" => Role::Note,
        "fw" => Role::Float(HeaderFooter),
        "head" => Role::Region(Heading),
        "figure" | "table" => Role::Float(Table),
        "listbibl" => Role::Region(Bibliography),
        "div" if matches!(kind, "bibliography" | "bibliogr" | "references") => {
            Role::Region(Bibliography)
        }
        "div" if kind == "notes" => Role::Region(Footnote),
        "epigraph" => Role::Region(BlockQuote),
        "quote" | "cit" if is_block_quotation(element, parent) => Role::Region(BlockQuote),
        "bibl" | "biblstruct" if parent == "listbibl" => Role::Block,
        "formula"
            if element
                .get_attribute("notation")
                .is_some_and(|notation| notation.to_ascii_lowercase().contains("tex")) =>
        {
            Role::Latex
        }
        "ab" | "lg" | "sp" | "speaker" | "u" | "div" | "item" | "list" => Role::Block,
        "l" | "lb" | "pb" | "cb" | "row" => Role::Line,
        "w" | "s" | "tok" | "cell" | "space" | "gap" => Role::Word,
        "hi" | "emph" | "c" | "g" | "m" | "pc" | "add" | "subst" | "supplied" | "unclear"
        | "ex" | "am" | "corr" | "reg" | "expan" | "lem" | "rdg" | "sic" | "orig" | "abbr"
        | "anchor" | "milestone" => Role::Inline,
        _ => return None,
    })
}

fn is_block_quotation(element: Node<'_>, parent: &str) -> bool {
    parent.starts_with("div")
        || parent == "body"
        || element.get_tokens("rend").any(|style| style.starts_with("block") || style == "display")
        || element.get_children().any(|child| matches!(child.get_name(), "p" | "l" | "lg"))
}

fn get_jats_role(element: Node<'_>, parent: &str) -> Option<Role> {
    Some(match element.get_name() {
        "journal-meta" | "processing-meta" | "article-id" | "article-categories" | "pub-date"
        | "history" | "pub-history" | "counts" | "custom-meta-group" | "object-id"
        | "contrib-id" | "institution-id" | "alt-title" | "alt-text" | "long-desc"
        | "funding-group" | "license_ref" | "article-version" => Role::Skipped,
        "volume" | "issue" | "fpage" | "lpage" | "elocation-id" if parent == "article-meta" => {
            Role::Skipped
        }
        "xref"
            if matches!(element.get_attribute("ref-type"), Some("fn" | "table-fn" | "aff"))
                && element.is_short_label() =>
        {
            Role::Skipped
        }
        "label" if parent == "fn" => Role::Skipped,
        "contrib" | "name" | "surname" | "given-names" | "td" | "th" | "kwd" => Role::Word,
        "alternatives" | "name-alternatives" | "citation-alternatives" => Role::Choice,
        "tex-math" => Role::Latex,
        "article-title" | "subtitle" if parent == "title-group" => Role::Region(Heading),
        "fn" => Role::Note,
        "fig" | "fig-group" | "table-wrap" | "table-wrap-group" | "supplementary-material" => {
            Role::Float(Table)
        }
        "disp-quote" => Role::Region(BlockQuote),
        "ref-list" => Role::Region(Bibliography),
        "sec" | "ref" | "list-item" | "def-item" | "boxed-text" | "preformat" | "statement" => {
            Role::Block
        }
        "label" | "break" | "tr" | "verse-line" | "disp-formula" => Role::Line,
        "italic" | "bold" | "sub" | "sup" | "sc" | "underline" | "monospace" | "roman"
        | "styled-content" | "xref" => Role::Inline,
        _ => return None,
    })
}

fn get_word_role(element: Node<'_>) -> Role {
    match element.get_name() {
        "documentproperties"
        | "customdocumentproperties"
        | "bindata"
        | "instrtext"
        | "deltext"
        | "fallback"
        | "comments"
        | "hdr"
        | "ftr"
        | "posoffset"
        | "align" => Role::Skipped,
        "p" => Role::Block,
        "br" | "cr" => Role::Line,
        "tab" => Role::Word,
        "footnote" | "endnote" => Role::Note,
        "txbxcontent" => Role::Float(Table),
        "tbl" => Role::Region(Table),
        _ => Role::Inline,
    }
}

/// Names that mean the same in DocBook, DITA, FictionBook and ad hoc vocabularies.
fn get_common_role(element: Node<'_>, parent: &str) -> Role {
    match element.get_name() {
        "binary" | "binarydata" | "binaryobject" | "indexterm" | "annotation-xml" => Role::Skipped,
        "annotation" if parent == "semantics" => Role::Skipped,
        "coreproperties" | "properties" if parent == "xmldata" => Role::Skipped,
        "p" | "para" | "simpara" | "paragraph" | "section" | "chapter" | "li" | "listitem"
        | "programlisting" => Role::Block,
        "br" | "textline" => Role::Line,
        "mi" | "mn" | "mo" | "mrow" | "msub" | "msup" | "msubsup" => Role::Inline,
        "title"
            if parent.starts_with("sec")
                || matches!(
                    parent,
                    "chapter" | "article" | "book" | "abstract" | "ack" | "app" | "info"
                ) =>
        {
            Role::Region(Heading)
        }
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "heading" => Role::Region(Heading),
        "blockquote" => Role::Region(BlockQuote),
        "bibliography" => Role::Region(Bibliography),
        "figure" | "informaltable" => Role::Float(Table),
        "table" | "caption" => Role::Region(Table),
        "footnote" | "fn" => Role::Note,
        _ => Role::Unspecified,
    }
}
