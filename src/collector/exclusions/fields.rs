//! The metadata of a query, and how the metadata of a source relates to it.

use crate::collector::matches::DocIdentity;
use crate::extract::Document;
use crate::metadata::date::Date;
use crate::metadata::moodle::are_namesakes;
use crate::metadata::values::ValueSet;
use crate::metadata::{AUTHOR_FIELD, DATE_FIELD, find_field, is_same_field};

pub struct QueryFields<'a> {
    pub document: &'a Document,
    /// The document's entries in the index, which supply the fields that it lacks.
    pub own_entries: &'a [DocIdentity],
}

impl QueryFields<'_> {
    pub fn find_value(&self, field: &str) -> Option<&str> {
        let entries = self.own_entries.iter();
        let entries = entries.filter_map(|it| Some((&it.id, find_field(&it.metadata, field)?)));
        find_field(&self.document.metadata, field).or_else(|| Some(entries.min()?.1))
    }

    /// False if `field` is missing, or is a placeholder such as "unknown".
    pub fn has_value(&self, field: &str) -> bool {
        self.find_value(field).is_some_and(|value| !ValueSet::parse(field, value).is_empty())
    }

    pub fn shares_value(&self, source: &DocIdentity, field: &str) -> bool {
        let values = self.find_value(field).zip(find_field(&source.metadata, field));
        values.is_some_and(|(query_value, source_value)| {
            ValueSet::parse(field, query_value).overlaps(&ValueSet::parse(field, source_value))
                && !(is_same_field(field, AUTHOR_FIELD)
                    && are_namesakes([&self.document.id, &source.id], query_value))
        })
    }

    pub fn is_before(&self, source: &DocIdentity) -> bool {
        let dates = self.find_value(DATE_FIELD).and_then(Date::parse).zip(source.parse_date());
        dates.is_some_and(|(query_date, source_date)| query_date.is_before(source_date))
    }
}
