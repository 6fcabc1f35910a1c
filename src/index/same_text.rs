//! Which other ids hold the text of documents that come or go.

use std::fmt;

use super::Index;
use super::selection::Selection;
use crate::error::Result;
use crate::work::Progress;

/// Documents that were added or removed, and whose one text the index has under other ids too.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct SameText {
    /// The added or removed documents, in ascending order.
    pub ids: Vec<String>,
    /// Whether they were removed or replaced.
    pub removed: bool,
    /// The other documents that hold the text now, in ascending order.
    pub others: Vec<String>,
}

impl fmt::Display for SameText {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (ids, others) = (self.ids.join(", "), self.others.join(", "));
        match (self.removed, self.others.is_empty()) {
            (true, _) => write!(formatter, "the removed text of {ids} is still held by {others}"),
            (false, false) => write!(formatter, "the text of {ids} is also held by {others}"),
            (false, true) => write!(formatter, "{ids} hold the same text"),
        }
    }
}

impl SameText {
    /// One notice for each text of the `added` documents that `index` has more than once.
    pub(super) fn of_added(
        index: &Index,
        added: Selection,
        progress: &Progress,
    ) -> Result<Vec<Self>> {
        Self::group(index, added, progress, |ids, others| {
            (ids.len() + others.len() > 1).then_some(Self { ids, removed: false, others })
        })
    }

    /// One notice for each text that `index` will still have once `going` are gone.
    pub(super) fn of_removed(
        index: &Index,
        going: Selection,
        progress: &Progress,
    ) -> Result<Vec<Self>> {
        Self::group(index, going, progress, |mut ids, others| {
            // A document whose metadata alone is replaced loses no text.
            ids.retain(|id| others.binary_search(id).is_err());
            (!ids.is_empty() && !others.is_empty()).then_some(Self { ids, removed: true, others })
        })
    }

    /// Calls `notice` once for each text, so that many copies do not cost their square.
    fn group(
        index: &Index,
        mut selected: Selection,
        progress: &Progress,
        notice: impl Fn(Vec<String>, Vec<String>) -> Option<Self>,
    ) -> Result<Vec<Self>> {
        let mut notices = Vec::new();
        while let Some(place) = selected.first(index) {
            progress.check()?;
            let document = place.open()?;
            selected.remove(index, place);
            let (mut ids, mut others) = (vec![document.id()?.to_owned()], Vec::new());
            let text = document.text()?;
            for holder in index.holders_of(&text) {
                let holder = holder?;
                if selected.remove(index, holder.doc_address) {
                    ids.push(holder.id()?.to_owned());
                } else if holder.doc_address != place {
                    others.push(holder.id()?.to_owned());
                }
            }
            ids.sort_unstable();
            others.sort_unstable();
            notices.extend(notice(ids, others));
        }
        notices.sort_unstable_by(|a, b| a.ids.cmp(&b.ids));
        Ok(notices)
    }
}
