//! Named styles with single inheritance.

use std::collections::HashMap;
use std::hash::Hash;

use crate::extract::style::TextStyle;
use crate::extract::writer::paragraph::ParagraphFormat;

#[derive(Clone, Copy, Default)]
pub struct Properties {
    pub text: TextStyle,
    pub paragraph: ParagraphFormat,
}

impl Properties {
    pub fn inherit_from(self, parent: Self) -> Self {
        Self {
            text: self.text.over(parent.text),
            paragraph: self.paragraph.inherit_from(parent.paragraph),
        }
    }
}

#[derive(Default)]
pub struct Style<Key = String> {
    pub properties: Properties,
    pub parent: Option<Key>,
}

#[derive(Default)]
pub struct Styles<Key = String>(HashMap<Key, Style<Key>>);

impl<Key: Eq + Hash> Styles<Key> {
    pub fn insert(&mut self, key: Key, style: Style<Key>) {
        self.0.insert(key, style);
    }

    /// The properties of a style and its ancestors, or `None` if it is not defined.
    pub fn resolve_style(&self, key: &Key) -> Option<Properties> {
        /// Terminates an inheritance cycle.
        const MAX_ANCESTOR_COUNT: usize = 32;
        std::iter::successors(self.0.get(key), |style| self.0.get(style.parent.as_ref()?))
            .take(MAX_ANCESTOR_COUNT)
            .map(|style| style.properties)
            .reduce(Properties::inherit_from)
    }
}
