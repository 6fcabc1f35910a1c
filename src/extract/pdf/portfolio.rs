//! The files that a PDF portfolio contains.

use std::collections::HashSet;

use hayro_syntax::object::{self, Array, Dict, Stream};

use super::spelling::{normalized, text_string};

pub struct EmbeddedFile<'a> {
    pub name: String,
    pub stream: Option<Stream<'a>>,
}

/// In the order of the name tree. Empty unless `catalog` is that of a portfolio: the attachments of
/// an ordinary PDF are not part of what a viewer displays.
pub fn list_portfolio_files<'a>(catalog: &Dict<'a>) -> Vec<EmbeddedFile<'a>> {
    let names = catalog.get::<Dict<'_>>("Names").filter(|_| catalog.contains_key("Collection"));
    let mut pending_nodes: Vec<Dict<'_>> =
        names.and_then(|names| names.get("EmbeddedFiles")).into_iter().collect();
    let (mut files, mut visited_nodes) = (Vec::new(), HashSet::new());
    while let Some(node) = pending_nodes.pop() {
        if !visited_nodes.insert(node.data().as_ptr()) {
            continue;
        }
        let get_dicts = |key| -> Vec<Dict<'a>> {
            node.get::<Array<'a>>(key).unwrap_or_default().filter_iter().collect()
        };
        files.extend(get_dicts("Names").iter().map(parse_specification));
        pending_nodes.extend(get_dicts("Kids").into_iter().rev());
    }
    files
}

fn parse_specification<'a>(specification: &Dict<'a>) -> EmbeddedFile<'a> {
    const KEYS: [&str; 2] = ["UF", "F"];
    let name = KEYS.into_iter().find_map(|key| specification.get::<object::String<'_>>(key));
    let streams = specification.get::<Dict<'_>>("EF").unwrap_or_default();
    EmbeddedFile {
        name: name.map(|name| normalized(&text_string(&name))).unwrap_or_default(),
        stream: KEYS.into_iter().find_map(|key| streams.get(key)),
    }
}
