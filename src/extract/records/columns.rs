//! The column names of a table, checked once so that a wrong field name gives one error.

use std::sync::Arc;

use crate::error::{Cause, Parameter};
use crate::extract::error::ExtractionError;
use crate::extract::record::{FieldNames, format_names};

/// Renames the id and text columns to their spelling in `fields`, from which they may differ in case.
pub fn resolve_columns(
    mut columns: Vec<String>,
    fields: &FieldNames,
) -> Result<Arc<[String]>, ExtractionError> {
    let text_fields = fields.texts.iter().map(|name| (name, Parameter::TextField, true));
    let id_field = (&fields.id, Parameter::IdField, fields.requires_id);
    for (name, parameter, is_required) in text_fields.chain([id_field]) {
        if !columns.contains(name) {
            let variants = columns.iter_mut().filter(|column| is_same_name(column, name));
            variants.for_each(|column| column.clone_from(name));
        }
        let reason = match columns.iter().filter(|&column| column == name).count() {
            0 if is_required => {
                format!("no column {name:?} (columns: {})", format_names(columns.iter()))
            }
            0 | 1 => continue,
            column_count => format!("{column_count} columns are named {name:?}"),
        };
        return Err(ExtractionError::new(Cause::Malformed, reason).with_parameter(parameter));
    }
    Ok(columns.into())
}

pub fn is_same_name(column: &str, field: &str) -> bool {
    column.trim().to_lowercase() == field.trim().to_lowercase()
}
