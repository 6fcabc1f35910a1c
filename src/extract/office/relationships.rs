//! The relationships between the parts of an Office Open XML package.

use std::collections::BTreeMap;

use super::package::{Package, resolve};
use super::xml::each_element;
use crate::extract::ExtractionError;

struct Relationship {
    /// The last segment of the type URI, which is the same in the strict and transitional formats.
    kind: String,
    target: String,
}

/// The internal relationships of one part, by id.
#[derive(Default)]
pub struct Relationships(BTreeMap<String, Relationship>);

impl Relationships {
    /// `source` is a part name, or empty for the package itself.
    pub fn read(package: &mut Package<'_>, source: &str) -> Result<Self, ExtractionError> {
        let file_name = source.rsplit('/').next().unwrap_or(source);
        let bytes = package.optional(&resolve(source, &format!("_rels/{file_name}.rels")))?;
        let mut relationships = BTreeMap::new();
        each_element(bytes.unwrap_or_default(), |element| {
            if let (Some(kind), Some(target)) = (element.get("Type"), element.get("Target"))
                && !element.has("TargetMode", "External")
            {
                let kind = kind.rsplit('/').next().unwrap_or_default().to_owned();
                let target = resolve(source, &target.replace('\\', "/"));
                relationships
                    .insert(element.get("Id").unwrap_or_default(), Relationship { kind, target });
            }
        })?;
        Ok(Self(relationships))
    }

    pub fn get_target(&self, id: Option<String>) -> Option<String> {
        Some(self.0.get(&id?)?.target.clone())
    }

    pub fn find_targets(&self, kind: &str) -> impl Iterator<Item = String> {
        self.0.values().filter(move |entry| entry.kind == kind).map(|entry| entry.target.clone())
    }
}

pub enum MainPart {
    Document(String),
    Presentation(String),
}

/// Returns `None` for a package that is neither a Word document nor a presentation.
pub fn find_main_part(package: &mut Package<'_>) -> Result<Option<MainPart>, ExtractionError> {
    let relationships = Relationships::read(package, "")?;
    let conventional_names = ["word/document.xml", "ppt/presentation.xml"].map(String::from);
    let mut names = relationships.find_targets("officeDocument").chain(conventional_names);
    Ok(names.find(|name| package.has(name)).and_then(|name| {
        let lowercase_name = name.to_ascii_lowercase();
        if lowercase_name.starts_with("ppt/") || lowercase_name.ends_with("presentation.xml") {
            Some(MainPart::Presentation(name))
        } else {
            let is_other =
                ["xl/", "visio/"].iter().any(|prefix| lowercase_name.starts_with(prefix));
            (!is_other).then_some(MainPart::Document(name))
        }
    }))
}
