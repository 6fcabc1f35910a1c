//! Results as text, JSON, CSV, PAN XML and HTML.
//!
//! A [`Writer`] takes one [`Report`] after another and streams them out.

mod anonymous;
mod csv;
mod directory;
mod escape;
mod excerpt;
mod file;
mod group_csv;
mod group_text;
mod group_wording;
mod html;
mod json;
mod matrix;
mod pan;
mod permissions;
mod plot;
mod terminal;
mod wording;
mod writer;

// The submodules import the types of the layers above only through these lines.
use crate::alignment::Kind;
use crate::baselines::encoplot::contiguity::Contiguity;
use crate::baselines::encoplot::point::Point;
use crate::baselines::ranking::KernelValue;
use crate::collector::notice::Notice;
use crate::collector::record::{Record, SearchedCollection};
#[cfg(test)]
use crate::collector::results::Stretch;
use crate::collector::results::{
    AlsoIn, Excluded, Exclusion, Flag, FlagKind, Group, Occurrence, Passage, Report, Source, Status,
};
use crate::collector::review::decisions::{Decision, compute_source_key, hash_text};
use crate::extract::ReadAccess;
use crate::search::method::encoplot::EncoplotOptions;

pub use csv::{Row, rows};
pub use escape::printable;
pub use file::OutputFile;
pub use html::html;
pub use json::write_json;
pub use matrix::MatrixFormat;
pub use plot::Plot;
pub use writer::{Format, WriteOptions, Writer};

#[cfg(test)]
mod tests;
