//! An element tree for HTML and XML, stored in document order so that no traversal recurses.

use std::ops::Range;

use crate::extract::error::ExtractionError;
use crate::extract::limits::check_depth;

/// Bounds the memory of a tree at about 1 GiB.
const MAX_NODE_COUNT: usize = 20_000_000;

#[derive(Default)]
pub struct Tree {
    nodes: Vec<NodeData>,
    /// Names, attribute values and character data.
    strings: String,
    attributes: Vec<(Range<u32>, Range<u32>)>,
    /// The index of each open element, outermost first.
    open_elements: Vec<u32>,
}

#[derive(Default)]
struct NodeData {
    is_element: bool,
    /// The name of an element, or the content of a text node.
    string: Range<u32>,
    attributes: Range<u32>,
    /// The index after the last descendant.
    end: u32,
    /// The root is its own parent.
    parent: u32,
    /// Zero if there is none, since the root is neither a sibling nor a child.
    previous_element: u32,
    last_child_element: u32,
    /// One-based, among the elements with the same parent.
    sibling_index: u32,
}

pub trait Visitor<'a> {
    /// Returns whether to visit the content of `element`. If not, `exit_element` is not called.
    fn enter_element(&mut self, element: Node<'a>) -> Result<bool, ExtractionError>;
    fn exit_element(&mut self, element: Node<'a>) -> Result<(), ExtractionError>;
    fn visit_text(&mut self, text: &'a str) -> Result<(), ExtractionError>;
}

impl Tree {
    /// Appends an element to the innermost open element, and returns its index.
    pub fn open_element(&mut self, name: &str) -> Result<u32, ExtractionError> {
        check_depth(self.open_elements.len())?;
        let index = self.push_node(name, true)?;
        if let Some(&parent) = self.open_elements.last() {
            let previous =
                std::mem::replace(&mut self.nodes[parent as usize].last_child_element, index);
            let sibling_index = self.nodes[previous as usize].sibling_index + 1;
            let node = &mut self.nodes[index as usize];
            (node.previous_element, node.sibling_index) = (previous, sibling_index);
        }
        self.open_elements.push(index);
        Ok(index)
    }

    pub fn set_attributes(
        &mut self,
        index: u32,
        attributes: impl Iterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) {
        let start = self.attributes.len() as u32;
        for (name, value) in attributes {
            let attribute = (self.push_string(name.as_ref()), self.push_string(value.as_ref()));
            self.attributes.push(attribute);
        }
        self.nodes[index as usize].attributes = start..self.attributes.len() as u32;
    }

    pub fn close_element(&mut self) {
        if let Some(index) = self.open_elements.pop() {
            self.nodes[index as usize].end = self.nodes.len() as u32;
        }
    }

    pub fn push_text(&mut self, text: &str) -> Result<(), ExtractionError> {
        if let Some(last) = self.nodes.last_mut()
            && !last.is_element
            && self.open_elements.last() == Some(&last.parent)
            && last.string.end as usize == self.strings.len()
        {
            self.strings.push_str(text);
            last.string.end = self.strings.len() as u32;
            return Ok(());
        }
        self.push_node(text, false).map(drop)
    }

    pub fn get_depth(&self) -> usize {
        self.open_elements.len()
    }

    /// Innermost first.
    pub fn get_open_names(&self) -> impl Iterator<Item = &str> {
        self.open_elements.iter().rev().map(|&index| Node { tree: self, index }.get_name())
    }

    /// The first element. It must exist and be closed.
    pub fn get_root(&self) -> Node<'_> {
        Node { tree: self, index: 0 }
    }

    fn push_node(&mut self, string: &str, is_element: bool) -> Result<u32, ExtractionError> {
        if self.nodes.len() >= MAX_NODE_COUNT {
            let reason = format!("markup has more than {MAX_NODE_COUNT} nodes");
            return Err(ExtractionError::new(crate::error::Cause::Oversized, reason));
        }
        let (index, string) = (self.nodes.len() as u32, self.push_string(string));
        let parent = self.open_elements.last().copied().unwrap_or_default();
        let end = index + 1;
        self.nodes.push(NodeData { is_element, string, end, parent, ..NodeData::default() });
        Ok(index)
    }

    fn push_string(&mut self, string: &str) -> Range<u32> {
        let start = self.strings.len() as u32;
        self.strings.push_str(string);
        start..self.strings.len() as u32
    }

    fn get_string(&self, range: &Range<u32>) -> &str {
        &self.strings[range.start as usize..range.end as usize]
    }
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a Tree,
    pub index: u32,
}

impl<'a> Node<'a> {
    fn get_data(self) -> &'a NodeData {
        &self.tree.nodes[self.index as usize]
    }

    /// Empty for a text node.
    pub fn get_name(self) -> &'a str {
        let data = self.get_data();
        if data.is_element { self.tree.get_string(&data.string) } else { "" }
    }

    /// Empty for an element.
    pub fn get_text(self) -> &'a str {
        let data = self.get_data();
        if data.is_element { "" } else { self.tree.get_string(&data.string) }
    }

    pub fn get_attributes(self) -> impl ExactSizeIterator<Item = (&'a str, &'a str)> {
        let Range { start, end } = self.get_data().attributes;
        self.tree.attributes[start as usize..end as usize]
            .iter()
            .map(move |(name, value)| (self.tree.get_string(name), self.tree.get_string(value)))
    }

    pub fn get_attribute(self, name: &str) -> Option<&'a str> {
        self.get_attributes().find(|(key, _)| *key == name).map(|(_, value)| value)
    }

    /// The items of a space-separated attribute, such as `class`.
    pub fn get_tokens(self, name: &str) -> std::str::SplitAsciiWhitespace<'a> {
        self.get_attribute(name).unwrap_or_default().split_ascii_whitespace()
    }

    pub fn get_parent(self) -> Option<Self> {
        (self.index > 0).then(|| Self { index: self.get_data().parent, ..self })
    }

    pub fn get_previous_element(self) -> Option<Self> {
        let index = self.get_data().previous_element;
        (index > 0).then_some(Self { index, ..self })
    }

    /// The one-based index among sibling elements, counted from the first or from the last.
    pub fn get_sibling_index(self, is_from_end: bool) -> u32 {
        let Some(parent) = self.get_parent() else { return 1 };
        let last = Self { index: parent.get_data().last_child_element, ..self };
        let index = self.get_data().sibling_index;
        if is_from_end { last.get_data().sibling_index + 1 - index } else { index }
    }

    pub fn get_children(self) -> impl Iterator<Item = Self> {
        let get_child =
            move |index| (index < self.get_data().end).then_some(Self { index, ..self });
        std::iter::successors(get_child(self.index + 1), move |child| {
            get_child(child.get_data().end)
        })
    }

    pub fn get_descendants(self) -> impl ExactSizeIterator<Item = Self> {
        (self.index + 1..self.get_data().end).map(move |index| Self { index, ..self })
    }

    /// Whether the content is no longer than a note number, a page number or a drop cap.
    pub fn is_short_label(self) -> bool {
        let count_characters = |node: Self| {
            node.get_text().chars().filter(|character| character.is_alphanumeric()).take(9).count()
        };
        self.get_descendants().len() <= 12
            && self.get_descendants().map(count_characters).sum::<usize>() <= 8
    }

    pub fn traverse(self, visitor: &mut impl Visitor<'a>) -> Result<(), ExtractionError> {
        let mut entered: Vec<Self> = Vec::new();
        let mut index = self.index;
        while index < self.get_data().end {
            let node = Self { index, ..self };
            index += 1;
            if !node.get_data().is_element {
                visitor.visit_text(node.get_text())?;
            } else if visitor.enter_element(node)? {
                entered.push(node);
            } else {
                index = node.get_data().end;
            }
            while let Some(element) = entered.pop_if(|element| element.get_data().end == index) {
                visitor.exit_element(element)?;
            }
        }
        Ok(())
    }
}
