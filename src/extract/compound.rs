//! A document that is made of several files, such as a message with attachments.

use super::document::{Document, HiddenText};
use super::error::ExtractionError;
use super::limits::check_text_size;
use crate::analysis::Region;

/// Appends `part` to `document`, with `label` as the prefix of its warnings.
pub fn append_part(
    document: &mut Document,
    part: Document,
    label: &str,
) -> Result<(), ExtractionError> {
    if !document.text.is_empty() && !part.text.is_empty() {
        document.text.push_str(if document.text.ends_with('\n') { "\n" } else { "\n\n" });
    }
    check_text_size(document.text.len() + part.text.len())?;
    let offset = document.text.len() as u32;
    document.text.push_str(&part.text);
    document.pages.extend(part.pages.iter().map(|start| start + offset));
    document.regions.extend(part.regions.into_iter().map(|region| Region {
        start: region.start + offset,
        end: region.end + offset,
        ..region
    }));
    let shift_span = |span: HiddenText| HiddenText { position: span.position + offset, ..span };
    document.hidden.extend(part.hidden.into_iter().map(shift_span));
    document.warnings.extend(part.warnings.iter().map(|warning| format!("{label}: {warning}")));
    Ok(())
}
