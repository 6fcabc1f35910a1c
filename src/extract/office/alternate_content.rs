//! Selects one branch of each `mc:AlternateContent` element.

use super::xml::Element;

/// The prefixes of the extensions that Office implements. It ignores a choice that needs another.
const SUPPORTED_PREFIXES: [&str; 12] =
    ["wp", "w1", "a1", "p1", "p2", "c1", "cx", "am3d", "aink", "asvg", "psl", "v"];

/// The output count at the start of each open `AlternateContent` element.
#[derive(Default)]
pub struct AlternateContent(Vec<usize>);

impl AlternateContent {
    /// Returns whether to enter `element`. A branch is entered only if no earlier one increased
    /// `output_count`, so text is neither repeated nor lost.
    pub fn open_element(&mut self, element: &Element<'_>, output_count: usize) -> bool {
        match element.name() {
            "AlternateContent" => {
                self.0.push(output_count);
                true
            }
            "Choice" | "Fallback" => {
                let is_supported =
                    |prefix: &str| SUPPORTED_PREFIXES.iter().any(|known| prefix.starts_with(known));
                let requirements = element.get("Requires").unwrap_or_default();
                self.0.last().is_none_or(|&count| count == output_count)
                    && requirements.split_whitespace().all(is_supported)
            }
            _ => true,
        }
    }

    pub fn close_element(&mut self, name: &str) {
        if name == "AlternateContent" {
            self.0.pop();
        }
    }
}
