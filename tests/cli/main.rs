//! Tests that run the real binary, one module a topic.

mod sections;
mod support;

mod building;
mod checking;
mod compression;
mod concurrency;
mod damage;
mod defaults;
mod disguises;
mod documents;
mod evidence;
mod excluding;
mod golden;
mod group_reports;
mod groups;
mod layouts;
mod manual;
mod metadata;
mod papers;
mod record;
mod regions;
mod report_privacy;
mod reports;
mod review;
mod rewrites;
mod semantic;
mod updating;
