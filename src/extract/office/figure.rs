//! The text of SmartArt diagrams and charts, which DOCX and PPTX store in separate parts.

use std::collections::{HashMap, HashSet};

use super::package::Package;
use super::xml::{Element, Visitor, visit};
use crate::extract::ExtractionError;

/// The relationship id of the figure part that `element` refers to.
pub fn get_figure_id(element: &Element<'_>) -> Option<String> {
    match element.name() {
        "relIds" => element.get("dm"),
        "chart" => element.get_relationship_id(),
        _ => None,
    }
}

/// Returns the paragraphs of the diagram data or chart in `part`, in reading order.
pub fn read_figure(package: &mut Package<'_>, part: &str) -> Result<Vec<String>, ExtractionError> {
    let mut reader = FigureReader { nodes: vec![Node::default()], ..FigureReader::default() };
    visit(package.required(part)?, &mut reader)?;
    Ok(reader.into_paragraphs())
}

/// A point of a diagram. The text of a chart is all in the first node.
#[derive(Default)]
struct Node {
    id: String,
    paragraphs: Vec<String>,
}

#[derive(Default)]
struct FigureReader {
    nodes: Vec<Node>,
    /// The sibling order and the id of each child, by the id of its parent.
    children: HashMap<String, Vec<(u32, String)>>,
    paragraph: String,
    /// Each series of a chart repeats the category labels.
    seen_labels: HashSet<String>,
    is_in_label_cache: bool,
    is_in_text: bool,
}

impl FigureReader {
    /// Editing a diagram reorders its connections but not its points, so the tree is traversed
    /// depth-first. Unconnected points follow in file order.
    fn into_paragraphs(mut self) -> Vec<String> {
        let indexes: HashMap<_, _> =
            self.nodes.iter().map(|node| node.id.clone()).zip(0..).collect();
        let child_ids: HashSet<_> =
            self.children.values().flatten().map(|child| &child.1).collect();
        let mut stack: Vec<usize> = (0..self.nodes.len()).rev().collect();
        stack.sort_by_key(|&index| !child_ids.contains(&self.nodes[index].id));
        let mut paragraphs = Vec::new();
        while let Some(index) = stack.pop() {
            paragraphs.append(&mut self.nodes[index].paragraphs);
            let mut children = self.children.remove(&self.nodes[index].id).unwrap_or_default();
            children.sort();
            stack.extend(children.iter().rev().filter_map(|(_, id)| indexes.get(id)));
        }
        paragraphs
    }

    fn end_paragraph(&mut self) {
        let paragraph = std::mem::take(&mut self.paragraph);
        if let Some(node) = self.nodes.last_mut()
            && !paragraph.trim().is_empty()
        {
            node.paragraphs.push(paragraph);
        }
    }
}

impl Visitor for FigureReader {
    fn open(&mut self, element: &Element<'_>) -> bool {
        // A diagram point also has a `t` element, around its paragraphs.
        self.is_in_text = element.name() == "t" || element.name() == "v" && self.is_in_label_cache;
        match element.name() {
            "pt" => {
                self.nodes.extend(element.get("modelId").map(|id| Node { id, ..Node::default() }))
            }
            "cxn" if element.get("type").is_none_or(|kind| kind == "parOf") => {
                if let Some((parent, child)) = element.get("srcId").zip(element.get("destId")) {
                    let order = element.parse_number("srcOrd").unwrap_or(0.0) as u32;
                    self.children.entry(parent).or_default().push((order, child));
                }
            }
            "strCache" | "strLit" | "multiLvlStrCache" => self.is_in_label_cache = true,
            "p" => self.paragraph.clear(),
            "br" => self.paragraph.push('\n'),
            "extLst" | "Fallback" | "fld" => return false,
            _ => {}
        }
        true
    }

    fn close(&mut self, name: &str) {
        self.is_in_text = false;
        match name {
            "strCache" | "strLit" | "multiLvlStrCache" => self.is_in_label_cache = false,
            "v" if !self.seen_labels.insert(self.paragraph.clone()) => self.paragraph.clear(),
            "p" | "v" => self.end_paragraph(),
            _ => {}
        }
    }

    fn text(&mut self, text: &str) {
        if self.is_in_text {
            self.paragraph.push_str(text);
        }
    }
}
