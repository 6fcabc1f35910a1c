//! The public entry points of a search. Each selects a collector and dispatches on the method.

pub mod compare;
pub mod cross;
mod index;
