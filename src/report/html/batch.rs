//! A directory with a page for each document and each passage group, and their overview.

use std::env::temp_dir;
use std::path::Path;

use super::group_page::GroupPage;
use super::group_spool::GroupSpool;
use super::overview::Overview;
use super::report::{has_signature, render_page};
use super::sharing::Sharing;
use crate::error::{Error, Result};
use crate::report::anonymous::Anonymizer;
use crate::report::directory::OutputDirectory;
use crate::report::{Group, ReadAccess, Report, WriteOptions};

pub(in crate::report) struct Batch {
    directory: OutputDirectory,
    overview: Overview,
    overview_name: String,
    anonymous_sources: bool,
    /// Whether only the groups get pages.
    lists_groups: bool,
    sharing: Sharing,
    spool: GroupSpool,
    /// The intersection over the reports, which the overview names even if they have no page.
    access: ReadAccess,
}

impl Batch {
    pub fn create(path: &Path, options: &WriteOptions) -> Result<Self> {
        let &WriteOptions { ref inputs, anonymous_sources, groups: lists_groups, .. } = options;
        let mut directory = OutputDirectory::create(path, inputs, has_signature)?;
        let overview_name = directory.reserve_name("index", "html");
        // The overview is written last, and a conflict must not be found after hours of work.
        directory.check_writable(&overview_name)?;
        let overview = Overview::new(anonymous_sources, lists_groups);
        Ok(Self {
            directory,
            overview,
            overview_name,
            anonymous_sources,
            lists_groups,
            sharing: Sharing::default(),
            spool: GroupSpool::default(),
            access: ReadAccess::Everyone,
        })
    }

    /// `source_id` names the one source of a listed pair.
    pub fn write_report(&mut self, report: &Report, source_id: Option<&str>) -> Result<()> {
        self.access = self.access.intersect(report.access);
        if self.lists_groups {
            self.sharing.add_document(&report.document, report, None);
            self.overview.add_entry(report, source_id, None);
            return Ok(());
        }
        let stem = match source_id {
            Some(source_id) => format!("{}-{source_id}", report.document),
            None => report.document.clone(),
        };
        let file_name = self.directory.reserve_name(&stem, "html");
        let id = report.batch_id.as_ref().unwrap_or(&report.document);
        let member = self.sharing.add_document(id, report, Some(&file_name));
        if report.cluster.is_some() || report.batch_id.is_some() {
            self.sharing.add_pairs(member, report);
            self.spool.add_report(id, report).map_err(Error::io(&temp_dir()))?;
        }
        let anonymized =
            self.anonymous_sources.then(|| Anonymizer::default().anonymize_report(report));
        let report = anonymized.as_ref().unwrap_or(report);
        let page = render_page(report, self.anonymous_sources);
        self.directory.write_file(&file_name, page.as_bytes(), report.access)?;
        self.overview.add_entry(report, source_id, Some(file_name));
        Ok(())
    }

    pub fn write_group(&mut self, group: &Group) -> Result<()> {
        let file_name = self.directory.reserve_name(&format!("group-{}", group.group), "html");
        let members = self.sharing.intern_occurrences(group);
        let page = GroupPage::new(group, &members, &self.sharing, &self.overview_name);
        self.directory.write_file(&file_name, page.to_string().as_bytes(), group.access)?;
        let shares = page.rows.iter().filter_map(|row| row.share).collect();
        self.sharing.add_group(group, file_name, members, shares);
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        while let Some(group) = self.spool.pop_group().map_err(Error::io(&temp_dir()))? {
            self.write_group(&group)?;
        }
        let page = self.overview.render_page(self.sharing.build_view());
        let access = self.access.intersect(self.directory.get_common_access());
        self.directory.write_file(&self.overview_name, page.as_bytes(), access)?;
        self.directory.finish()
    }
}
