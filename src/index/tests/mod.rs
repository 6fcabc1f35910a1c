//! What a failing disk or a power cut leaves of an index.

mod crashes;
mod failures;
pub mod faults;
pub mod scenarios;
