//! Writes the text of an XML tree.

use super::vocabulary::{Role, Vocabulary, select_alternative};
use crate::analysis::RegionKind;
use crate::extract::document::Document;
use crate::extract::error::ExtractionError;
use crate::extract::html::tree::{Node, Tree, Visitor};
use crate::extract::html::{parse_decoded, write_collapsing};
use crate::extract::markup::encoded_data::strip_encoded_data;
use crate::extract::markup::latex::convert_formula;
use crate::extract::style::Visibility;
use crate::extract::writer::{Flow, Flows, Gap};

pub fn render_tree(tree: &Tree) -> Result<Document, ExtractionError> {
    let scope = Scope {
        vocabulary: Vocabulary::Generic,
        role: Role::Block,
        flow: Flow::Body,
        region_kind: None,
        closing_gap: Gap::None,
        is_metadata: false,
        is_in_paragraph: false,
        has_text_child: false,
        selected_child: None,
    };
    let mut renderer = Renderer {
        flows: Flows::default(),
        scope,
        ancestors: Vec::new(),
        boundary: Boundary::Closed,
    };
    tree.get_root().traverse(&mut renderer)?;
    Ok(renderer.flows.finish())
}

/// The state of an open element.
#[derive(Clone, Copy)]
struct Scope {
    vocabulary: Vocabulary,
    role: Role,
    flow: Flow,
    region_kind: Option<RegionKind>,
    closing_gap: Gap,
    is_metadata: bool,
    is_in_paragraph: bool,
    has_text_child: bool,
    selected_child: Option<u32>,
}

/// What lies between the last text and the next.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Boundary {
    Closed,
    /// White space, which is not yet written since `<lb break="no"/>` cancels it.
    Space,
    /// A line break inside a word.
    Joined,
    /// The end of an element that is separated from the next element, but not from text.
    ElementEnd,
}

struct Renderer {
    flows: Flows,
    scope: Scope,
    ancestors: Vec<Scope>,
    boundary: Boundary,
}

impl Renderer {
    fn flush_space(&mut self) {
        if self.boundary == Boundary::Space {
            self.flows.at(self.scope.flow).gap(Gap::Space);
            self.boundary = Boundary::Closed;
        }
    }

    fn write_text(&mut self, text: &str) {
        let trimmed = text.trim_ascii();
        if self.boundary != Boundary::Joined && text.trim_ascii_start().len() < text.len() {
            self.boundary = Boundary::Space;
        }
        if trimmed.is_empty() {
            return;
        }
        self.flush_space();
        let writer = self.flows.at(self.scope.flow);
        writer.set_region(self.scope.region_kind);
        write_collapsing(writer, &strip_encoded_data(trimmed), Visibility::Shown);
        writer.set_region(None);
        let ends_with_space = text.trim_ascii_end().len() < text.len();
        self.boundary = if ends_with_space { Boundary::Space } else { Boundary::Closed };
    }
}

impl<'a> Visitor<'a> for Renderer {
    fn enter_element(&mut self, element: Node<'a>) -> Result<bool, ExtractionError> {
        let (parent, mut scope) = (self.scope, self.scope);
        if parent.vocabulary == Vocabulary::Generic {
            scope.vocabulary = Vocabulary::detect(element).unwrap_or(Vocabulary::Generic);
        }
        scope.role = scope.vocabulary.get_role(element);
        let is_unselected =
            parent.role == Role::Choice && parent.selected_child != Some(element.index);
        if scope.role == Role::Skipped || is_unselected && scope.role != Role::Note {
            return Ok(false);
        }
        if scope.role == Role::Line && element.get_attribute("break") == Some("no") {
            self.boundary = Boundary::Joined;
            return Ok(false);
        }
        self.flush_space();
        let mut gap = Gap::Paragraph;
        match scope.role {
            Role::Metadata | Role::Content => scope.is_metadata = scope.role == Role::Metadata,
            Role::Region(kind) => scope.region_kind = parent.region_kind.or(Some(kind)),
            Role::Float(kind) => {
                scope.region_kind = parent.region_kind.or(Some(kind));
                if parent.flow == Flow::Body && parent.is_in_paragraph {
                    scope.flow = Flow::TextBox;
                }
            }
            Role::Note => {
                (scope.flow, scope.region_kind) = (Flow::Note, Some(RegionKind::Footnote))
            }
            Role::Choice => {
                scope.selected_child = select_alternative(element).map(|child| child.index);
                gap = Gap::None;
            }
            Role::Line if self.boundary != Boundary::Joined => gap = Gap::Line,
            Role::Line | Role::Inline | Role::Latex => gap = Gap::None,
            Role::Word => gap = Gap::Space,
            Role::Unspecified if parent.has_text_child || parent.role == Role::Choice => {
                gap = Gap::None
            }
            Role::Unspecified if parent.is_in_paragraph => gap = Gap::Space,
            Role::Unspecified | Role::Block | Role::Skipped => {}
        }
        let follows_element =
            scope.role == Role::Unspecified && self.boundary == Boundary::ElementEnd;
        self.flows.at(scope.flow).gap(if follows_element { gap.max(Gap::Space) } else { gap });
        scope.closing_gap = if scope.role == Role::Word { Gap::None } else { gap };
        scope.has_text_child =
            element.get_children().any(|child| !child.get_text().trim_ascii().is_empty());
        scope.is_in_paragraph |= scope.has_text_child
            || matches!(
                element.get_name(),
                "p" | "para" | "ab" | "s" | "l" | "ref" | "biblstruct" | "textline"
            );
        self.ancestors.push(std::mem::replace(&mut self.scope, scope));
        // ALTO stores each word in an attribute.
        if let Some(word) = element.get_attribute("CONTENT") {
            self.write_text(word);
        }
        Ok(true)
    }

    fn exit_element(&mut self, element: Node<'a>) -> Result<(), ExtractionError> {
        self.flush_space();
        let scope = self.scope;
        self.scope = self.ancestors.pop().unwrap_or(scope);
        self.flows.at(scope.flow).gap(scope.closing_gap);
        if scope.flow == Flow::Body && scope.closing_gap == Gap::Paragraph {
            self.flows.end_paragraph(Flow::Body);
        }
        if matches!(scope.role, Role::Unspecified | Role::Word)
            && element.get_descendants().len() > 0
        {
            self.boundary = Boundary::ElementEnd;
        }
        Ok(())
    }

    fn visit_text(&mut self, text: &'a str) -> Result<(), ExtractionError> {
        let Scope { vocabulary, role, is_metadata, .. } = self.scope;
        if is_metadata || role == Role::Choice {
            return Ok(());
        }
        if role == Role::Latex {
            self.write_text(&convert_formula(text));
        } else if vocabulary == Vocabulary::Generic && has_escaped_html(text) {
            let html = Document { text: text.to_owned(), ..Document::default() };
            self.write_text(&parse_decoded(html)?.text);
        } else if vocabulary != Vocabulary::Word
            || !text.contains('\n')
            || !text.trim_ascii().is_empty()
        {
            self.write_text(text);
        }
        Ok(())
    }
}

/// Feeds and database exports store HTML as character data.
fn has_escaped_html(text: &str) -> bool {
    text.contains('<')
        && [
            "</p>",
            "</a>",
            "</div>",
            "</span>",
            "</li>",
            "</b>",
            "</i>",
            "</em>",
            "</strong>",
            "<br",
            "<img ",
        ]
        .iter()
        .any(|tag| text.contains(tag))
}
