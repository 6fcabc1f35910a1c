//! Metadata from tables, patterns and Moodle exports, and what searches and reports do with it.

mod reading;
mod searching;
