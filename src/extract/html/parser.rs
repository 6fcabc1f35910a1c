//! Tree construction for HTML and XHTML.
//!
//! The standard algorithm takes quadratic time on unclosed elements. This one keeps its rules for
//! implied tags and table scope, in linear time.

use std::cell::Cell;
use std::collections::HashMap;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Emitter, ForwardingEmitter, Span, State, Tokenizer, naive_next_state};

use super::tags;
use super::tree::Tree;
use crate::extract::error::ExtractionError;

pub fn build_tree(source: &str) -> Result<Tree, ExtractionError> {
    let allows_cdata = Cell::new(source.starts_with("<?xml"));
    let mut builder = TreeBuilder {
        tree: Tree::default(),
        allows_cdata: &allows_cdata,
        open_depths: HashMap::new(),
        body_index: None,
        tag: String::new(),
        attributes: Vec::new(),
    };
    builder.open_element("html")?;
    let inner = CallbackEmitter::new(|event: CallbackEvent<'_>, _: Span<()>| {
        builder.handle_event(event).transpose()
    });
    let emitter = CdataEmitter { inner, allows_cdata: &allows_cdata };
    let mut tokenizer = Tokenizer::new_with_emitter(source, emitter);
    while let Some(Ok(state)) = tokenizer.next() {
        tokenizer.set_state(state?);
    }
    drop(tokenizer);
    builder.close_to_depth(0);
    Ok(builder.tree)
}

/// Makes the tokenizer read a CDATA section as text, as in XHTML and SVG, and not as a comment.
struct CdataEmitter<'a, E> {
    inner: E,
    allows_cdata: &'a Cell<bool>,
}

impl<E: Emitter> ForwardingEmitter for CdataEmitter<'_, E> {
    type Token = E::Token;

    fn inner(&mut self) -> &mut impl Emitter<Token = Self::Token> {
        &mut self.inner
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&mut self) -> bool {
        self.allows_cdata.get()
    }
}

struct TreeBuilder<'a> {
    tree: Tree,
    allows_cdata: &'a Cell<bool>,
    /// The depths of the open elements by name, so that an end tag needs no search.
    open_depths: HashMap<String, Vec<usize>>,
    body_index: Option<u32>,
    /// The start tag that is being tokenized.
    tag: String,
    attributes: Vec<(String, String)>,
}

impl TreeBuilder<'_> {
    /// Returns the state that the tokenizer must change to, if any.
    fn handle_event(&mut self, event: CallbackEvent<'_>) -> Result<Option<State>, ExtractionError> {
        let to_text = String::from_utf8_lossy;
        match event {
            CallbackEvent::OpenStartTag { name } => {
                tags::strip_namespace_prefix(&to_text(name)).clone_into(&mut self.tag);
                self.attributes.clear();
            }
            CallbackEvent::AttributeName { name } => {
                self.attributes.push((to_text(name).into_owned(), String::new()));
            }
            CallbackEvent::AttributeValue { value } => {
                if let Some((_, last_value)) = self.attributes.last_mut() {
                    last_value.push_str(&to_text(value));
                }
            }
            CallbackEvent::CloseStartTag { self_closing } => {
                let tag = std::mem::take(&mut self.tag);
                self.handle_start_tag(&tag, self_closing)?;
                self.tag = tag;
                // Scripting is disabled, so the content of `noscript` is markup.
                if !self_closing && self.tag != "noscript" {
                    return Ok(naive_next_state(self.tag.as_bytes()));
                }
            }
            CallbackEvent::EndTag { name } => {
                self.handle_end_tag(tags::strip_namespace_prefix(&to_text(name)))?;
            }
            CallbackEvent::String { value } => {
                if self.tree.get_depth() == 1 && !value.trim_ascii().is_empty() {
                    self.open_body()?;
                }
                self.tree.push_text(&to_text(value))?;
            }
            _ => {}
        }
        Ok(None)
    }

    /// XHTML may close any element in its start tag.
    fn handle_start_tag(
        &mut self,
        tag: &str,
        is_self_closing: bool,
    ) -> Result<(), ExtractionError> {
        if tag == "svg" || self.attributes.iter().any(|(name, _)| name == "xmlns") {
            self.allows_cdata.set(true);
        }
        let index = match tag {
            "head" => return Ok(()),
            "html" => 0,
            "body" => self.open_body()?,
            _ => {
                if self.tree.get_depth() == 1 && !tags::is_metadata(tag) {
                    self.open_body()?;
                }
                let closed_count = tags::count_implied_end_tags(tag, self.tree.get_open_names());
                self.close_to_depth(self.tree.get_depth() - closed_count);
                if tag == "tr" && self.tree.get_open_names().next() == Some("table") {
                    self.open_element("tbody")?;
                }
                let index = self.open_element(tag)?;
                if is_self_closing || tags::is_void(tag) {
                    self.close_to_depth(self.tree.get_depth() - 1);
                }
                index
            }
        };
        if !self.attributes.is_empty() {
            self.tree.set_attributes(index, self.attributes.drain(..));
        }
        Ok(())
    }

    fn handle_end_tag(&mut self, tag: &str) -> Result<(), ExtractionError> {
        let depth = match tag {
            "html" | "body" => return Ok(()),
            _ if tags::HEADINGS.contains(&tag) => {
                tags::HEADINGS.iter().filter_map(|heading| self.get_open_depth(heading)).max()
            }
            _ => self.get_open_depth(tag),
        };
        // An end tag in a table does not close an element outside it.
        match depth.filter(|&depth| Some(depth) >= self.get_open_depth("table")) {
            Some(depth) => self.close_to_depth(depth),
            None if matches!(tag, "p" | "br") => {
                self.tree.open_element(tag)?;
                self.tree.close_element();
            }
            None => {}
        }
        Ok(())
    }

    fn get_open_depth(&self, tag: &str) -> Option<usize> {
        self.open_depths.get(tag)?.last().copied()
    }

    fn open_body(&mut self) -> Result<u32, ExtractionError> {
        if let Some(index) = self.body_index {
            return Ok(index);
        }
        self.close_to_depth(1);
        let index = self.open_element("body")?;
        Ok(*self.body_index.insert(index))
    }

    fn open_element(&mut self, tag: &str) -> Result<u32, ExtractionError> {
        let depth = self.tree.get_depth();
        match self.open_depths.get_mut(tag) {
            Some(depths) => depths.push(depth),
            None => drop(self.open_depths.insert(tag.to_owned(), vec![depth])),
        }
        self.tree.open_element(tag)
    }

    fn close_to_depth(&mut self, depth: usize) {
        while self.tree.get_depth() > depth {
            let tag = self.tree.get_open_names().next().unwrap_or_default();
            self.open_depths.get_mut(tag).and_then(Vec::pop);
            self.tree.close_element();
        }
    }
}
