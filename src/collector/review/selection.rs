//! Which of a run's decision files apply to a document, and to which of its sources.

use super::decisions::{Decision, DecisionFile, compute_source_key, hash_text};
use crate::collector::matches::SourceMatch;
use crate::collector::notice::Notice;
use crate::extract::Document;

/// The decisions about one document.
#[derive(Default)]
pub struct SelectedDecisions {
    /// With both the id and the key of each source that has a match.
    pub decisions: Vec<Decision>,
    /// For each decision, the index of its source, if it names one that has a match.
    pub source_indexes: Vec<Option<usize>>,
    pub notices: Vec<Notice>,
}

impl SelectedDecisions {
    pub fn new(files: &[DecisionFile], document: &Document, sources: &[SourceMatch]) -> Self {
        let mut selected = Self::default();
        if files.is_empty() {
            return selected;
        }
        let sha256 = hash_text(&document.text);
        let files = select_files(files, &document.id, &sha256, &mut selected.notices);
        if files.is_empty() {
            return selected;
        }
        let keys = Vec::from_iter(sources.iter().map(|it| compute_source_key(&sha256, it.digest)));
        for mut decision in files.into_iter().flat_map(|file| file.decisions.clone()) {
            let source_index = match (&decision.source, &decision.source_key) {
                (Some(id), _) => sources.iter().position(|source| source.identity.id == *id),
                (None, key) => keys.iter().position(|other| Some(other) == key.as_ref()),
            };
            if let Some(index) = source_index {
                decision.source = Some(sources[index].identity.id.clone());
                decision.source_key = Some(keys[index].clone());
            }
            if selected.decisions.contains(&decision) {
                continue;
            }
            if decision.has_source() && source_index.is_none() {
                selected.notices.push(Notice::UnmatchedDecision { id: decision.source.clone() });
            }
            selected.decisions.push(decision);
            selected.source_indexes.push(source_index);
        }
        selected
    }
}

/// The text must be equal, and so must the id: a copy of a reviewed document has the same text.
fn select_files<'a>(
    files: &'a [DecisionFile],
    id: &str,
    sha256: &str,
    notices: &mut Vec<Notice>,
) -> Vec<&'a DecisionFile> {
    let (same_text, other_text): (Vec<_>, Vec<_>) =
        files.iter().partition(|file| file.sha256 == sha256);
    let filter_files = |has_id: fn(&str, &str) -> bool| {
        Vec::from_iter(same_text.iter().copied().filter(|file| has_id(&file.document, id)))
    };
    let mut selected = filter_files(|a, b| a == b);
    if selected.is_empty() {
        selected = filter_files(is_same_path);
        notices.push(match selected.first().or(same_text.first()) {
            Some(file) => Notice::DecisionsForOtherId {
                id: file.document.clone(),
                is_applied: !selected.is_empty(),
            },
            None if other_text.iter().any(|file| file.document == id) => {
                Notice::DecisionsForOtherText
            }
            None => Notice::NoDecisions,
        });
    }
    if selected.iter().any(|file| file.decisions != selected[0].decisions) {
        notices.push(Notice::CombinedDecisions { file_count: selected.len() });
    }
    selected
}

/// Whether one id ends with the other after a `/`, or is empty. A file that is checked alone has
/// its name as its id, and a text that is given without an id has none.
fn is_same_path(a: &str, b: &str) -> bool {
    let has_suffix = |path: &str, suffix: &str| {
        suffix.is_empty() || path.strip_suffix(suffix).is_some_and(|rest| rest.ends_with('/'))
    };
    has_suffix(a, b) || has_suffix(b, a)
}
