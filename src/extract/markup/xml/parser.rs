//! Builds a tree with lowercase local names, and resolves entities. No external entity is loaded.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use html5gum::{Token, Tokenizer};
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::Event;
use quick_xml::{Reader, XmlVersion};

use crate::extract::error::ExtractionError;
use crate::extract::html::tree::Tree;
use crate::extract::limits::check_text_size;

const MAX_LISTED_ENTITY_COUNT: usize = 10;
const MAX_ENTITY_DEPTH: usize = 16;

/// The root of the tree is a document node, which holds the top-level elements.
pub fn build_tree(source: &str, warnings: &mut Vec<String>) -> Result<Tree, ExtractionError> {
    let mut builder = TreeBuilder::default();
    builder.tree.open_element("#document")?;
    builder.parse_content(source, 0)?;
    builder.tree.close_element();
    if !builder.unresolved_entities.is_empty() {
        let names = Vec::from_iter(builder.unresolved_entities);
        warnings.push(format!("undeclared or external entities were omitted: {names:?}"));
    }
    Ok(builder.tree)
}

#[derive(Default)]
struct TreeBuilder {
    tree: Tree,
    /// The replacement text of each declared entity. `None` if it is external.
    entities: HashMap<String, Option<Rc<str>>>,
    unresolved_entities: BTreeSet<String>,
    /// The size of the source and of all expansions so far.
    byte_count: usize,
}

impl TreeBuilder {
    /// `source` is the document, or the replacement text of an entity.
    fn parse_content(&mut self, source: &str, entity_depth: usize) -> Result<(), ExtractionError> {
        /// Bounds the number of expansions, even of empty entities.
        const EXPANSION_COST_BYTES: usize = 64;
        self.byte_count += source.len() + EXPANSION_COST_BYTES * entity_depth;
        check_text_size(self.byte_count)?;
        let mut reader = Reader::from_str(source);
        reader.config_mut().expand_empty_elements = true;
        reader.config_mut().allow_dangling_amp = true;
        let initial_depth = self.tree.get_depth();
        loop {
            let event = reader.read_event().map_err(|error| {
                let preceding = source.bytes().take(reader.error_position() as usize);
                let line = preceding.filter(|&byte| byte == b'\n').count() + 1;
                ExtractionError::damaged(format!("invalid XML at line {line}: {error}"))
            })?;
            match event {
                Event::Start(start) => {
                    let index = self
                        .tree
                        .open_element(&start.local_name().into_inner().to_ascii_lowercase())?;
                    let mut attributes = start.attributes();
                    // The check for repeated names takes quadratic time.
                    let attributes = attributes.with_checks(false).map_while(Result::ok);
                    self.tree.set_attributes(
                        index,
                        attributes.filter_map(|attribute| {
                            let value = attribute.normalized_value(XmlVersion::Implicit1_0).ok()?;
                            Some((attribute.key.local_name().into_inner(), value))
                        }),
                    );
                }
                Event::End(_) => self.tree.close_element(),
                Event::Text(text) => self.tree.push_text(&text)?,
                Event::CData(text) => self.tree.push_text(&text)?,
                Event::GeneralRef(name) => self.expand_entity(&name, entity_depth)?,
                Event::DocType(doctype) => self.declare_entities(&doctype),
                Event::Eof if self.tree.get_depth() == initial_depth => return Ok(()),
                Event::Eof => {
                    let name = self.tree.get_open_names().next().unwrap_or_default();
                    return Err(ExtractionError::damaged(format!(
                        "XML element {name:?} is not closed"
                    )));
                }
                _ => {}
            }
        }
    }

    fn declare_entities(&mut self, doctype: &str) {
        let declarations = doctype.split("<!ENTITY").skip(1).filter_map(|declaration| {
            let (name, rest) = declaration.trim_start().split_once(char::is_whitespace)?;
            let (quote, rest) = rest.trim_start().split_at_checked(1)?;
            let value = rest.split_once(quote).filter(|_| matches!(quote, "\"" | "'"));
            Some((name.to_owned(), value.map(|(value, _)| value.into())))
        });
        self.entities.extend(declarations);
    }

    fn expand_entity(&mut self, name: &str, depth: usize) -> Result<(), ExtractionError> {
        if let Some(text) = resolve_xml_entity(name) {
            return self.tree.push_text(text);
        }
        let declaration = self.entities.get(name).cloned();
        if let Some(Some(replacement)) = declaration {
            if depth >= MAX_ENTITY_DEPTH {
                return Err(ExtractionError::damaged(format!(
                    "XML entity {name:?} is nested more than {MAX_ENTITY_DEPTH} levels deep"
                )));
            }
            return self.parse_content(&replacement, depth + 1);
        }
        // The DTDs of TEI, JATS and DocBook declare the same character names as HTML.
        let reference = format!("&{name};");
        let text = match Tokenizer::new(&reference).next() {
            Some(Ok(Token::String(text))) => String::from_utf8_lossy(&text).into_owned(),
            _ => String::new(),
        };
        if name.contains(char::is_whitespace) {
            // An unescaped ampersand, with a semicolon later in the sentence.
            return self.tree.push_text(&reference);
        }
        if declaration.is_none() && !text.is_empty() && (text.len() == 1 || !text.ends_with(';')) {
            return self.tree.push_text(&text);
        }
        if self.unresolved_entities.len() < MAX_LISTED_ENTITY_COUNT {
            self.unresolved_entities.insert(name.chars().take(40).collect());
        }
        Ok(())
    }
}
