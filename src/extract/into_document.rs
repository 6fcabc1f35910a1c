//! The types that convert to a document.

use super::limits::check_text_size;
use super::{Document, Input, Unreadable};

/// A document, or something that gives one when a worker thread gets to it: an [`Input`], a
/// [`Document`], or an (id, text) pair.
pub trait IntoDocument: Send {
    /// About how many bytes of text it gives.
    fn size(&self) -> u64;

    /// Reads it. The text must be no longer than [`MAX_TEXT_BYTES`](crate::MAX_TEXT_BYTES).
    fn into_document(self) -> Result<Document, Unreadable>;
}

impl IntoDocument for Input {
    fn size(&self) -> u64 {
        self.estimate_text_size()
    }

    fn into_document(self) -> Result<Document, Unreadable> {
        self.read()
    }
}

impl IntoDocument for Document {
    fn size(&self) -> u64 {
        self.text.len() as u64
    }

    fn into_document(self) -> Result<Document, Unreadable> {
        match check_text_size(self.text.len()) {
            Ok(()) => Ok(self),
            Err(refusal) => Err(refusal.into_unreadable(self.id, self.origin)),
        }
    }
}

impl<Id: Into<String> + Send, Text: Into<String> + AsRef<str> + Send> IntoDocument for (Id, Text) {
    fn size(&self) -> u64 {
        self.1.as_ref().len() as u64
    }

    fn into_document(self) -> Result<Document, Unreadable> {
        Document::new(self.0, self.1).into_document()
    }
}

impl<T: IntoDocument> IntoDocument for Result<T, Unreadable> {
    fn size(&self) -> u64 {
        self.as_ref().map_or(0, T::size)
    }

    fn into_document(self) -> Result<Document, Unreadable> {
        self?.into_document()
    }
}
