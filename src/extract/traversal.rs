//! Depth-first expansion of containers into documents, filtered by the globs.

use std::sync::Arc;

use super::entry::{Entries, Entry, Source};
use super::error::ExtractionError;
use super::format::Format;
use super::options::Settings;
use super::records::list_records;

/// Which globs apply to the entries of a container.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum GlobFilter {
    /// None, for named files and for records.
    Disabled,
    /// Only `exclude_globs`, for an archive that `globs` selects as a whole.
    ExcludeOnly,
    IncludeAndExclude,
}

pub struct Container {
    pub entries: Entries,
    pub filter: GlobFilter,
}

pub struct Traversal {
    /// The next container to read is the last.
    stack: Vec<Container>,
    pub settings: Arc<Settings>,
}

impl Traversal {
    pub fn new(mut containers: Vec<Container>, settings: Arc<Settings>) -> Self {
        containers.reverse();
        Self { stack: containers, settings }
    }

    fn open_container(
        &self,
        entry: Entry,
        parent_filter: GlobFilter,
    ) -> Result<Container, ExtractionError> {
        entry.location.check_nesting()?;
        let settings = &self.settings;
        let filter = match entry.format {
            Format::Zip
                if parent_filter != GlobFilter::ExcludeOnly
                    && !settings.is_included(&entry.location.id) =>
            {
                GlobFilter::IncludeAndExclude
            }
            Format::Zip => GlobFilter::ExcludeOnly,
            _ => GlobFilter::Disabled,
        };
        let entries = match entry.format {
            Format::Zip => with_feature!("archives", super::archive::list_members(entry, settings)),
            Format::Mbox => with_feature!("email", super::email::mbox::list_messages(entry)),
            _ => list_records(entry, settings),
        }?;
        Ok(Container { entries, filter })
    }

    fn is_selected(&self, entry: &Entry, filter: GlobFilter) -> bool {
        let id = &entry.location.id;
        // These can contain matching files, so even a failure to open them is reported.
        let contains_files = matches!(entry.format, Format::Zip | Format::Directory);
        match filter {
            GlobFilter::Disabled => true,
            _ if self.settings.is_excluded(id) => false,
            GlobFilter::ExcludeOnly => true,
            GlobFilter::IncludeAndExclude => contains_files || self.settings.is_included(id),
        }
    }
}

impl Iterator for Traversal {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        loop {
            let container = self.stack.last_mut()?;
            let filter = container.filter;
            let Some(entry) = container.entries.next() else {
                self.stack.pop();
                continue;
            };
            if !self.is_selected(&entry, filter) {
                continue;
            }
            if !entry.format.is_container() || matches!(entry.source, Source::Failed(_)) {
                return Some(entry);
            }
            let (location, format) = (entry.location.clone(), entry.format);
            match self.open_container(entry, filter) {
                Ok(container) => self.stack.push(container),
                Err(error) => return Some(Entry::from_error(location, format, error)),
            }
        }
    }
}
