//! The members of a ZIP archive, in the byte order of their paths.

pub mod member;

use std::sync::Arc;

use zip::ZipArchive;

use super::entry::{Entries, Entry, Source};
use super::error::ExtractionError;
use super::format::Format;
use super::limits::ResourceBudget;
use super::names::id_part;
use super::options::Settings;
use super::visibility::{Visibility, classify_file, create_hidden_error};
use crate::error::Cause;
use member::{Member, SharedFile};

struct MemberInfo {
    path: String,
    index: usize,
    size: u64,
    is_link: bool,
    visibility: Visibility,
}

pub fn list_members(entry: Entry, settings: &Arc<Settings>) -> Result<Entries, ExtractionError> {
    let (mut location, is_pipe) = (entry.location.clone(), entry.size == 0);
    let file = entry.open_file()?;
    if is_pipe && location.depth == 0 {
        location.budget = ResourceBudget::for_packed(file.metadata()?.len());
    }
    let archive = ZipArchive::new(SharedFile::new(file))?;
    let members = read_directory(&archive)?;
    if members.is_empty() {
        return Err(ExtractionError::new(Cause::Unsupported, "the archive contains no documents"));
    }
    let duplicate_error = archive.has_duplicate_names().then(|| {
        let error =
            ExtractionError::damaged("several members have one name, and only one was read");
        Entry::from_error(location.clone(), Format::Directory, error)
    });
    let settings = Arc::clone(settings);
    let entries = members.into_iter().map(move |member| {
        let location = location.create_child(&format!("/{}", member.path));
        let format = settings.select_format(&location.id, location.depth);
        let error = if member.visibility == Visibility::Hidden {
            create_hidden_error()
        } else if member.is_link {
            let reason = "a symbolic link in an archive is not followed";
            ExtractionError::new(Cause::Inaccessible, reason)
        } else if let Err(error) = location.budget.spend(member.size) {
            error
        } else {
            let source = Source::Member(Member { archive: archive.clone(), index: member.index });
            return Entry { location, format, size: member.size, source };
        };
        Entry::from_error(location, format, error)
    });
    Ok(Box::new(entries.chain(duplicate_error)))
}

fn read_directory(archive: &ZipArchive<SharedFile>) -> Result<Vec<MemberInfo>, ExtractionError> {
    let mut members = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index)?;
        // macOS writes UTF-8 names without the flag that declares them.
        let name = match (str::from_utf8(entry.name_raw()), entry.name()) {
            (Err(_), Ok(legacy_name)) => legacy_name.into_owned(),
            _ => id_part(entry.name_raw()),
        };
        let (path, size) = (normalize_path(&name), entry.size());
        let visibility = classify_file(&path, size);
        if visibility != Visibility::Ignored && !(entry.is_dir() && size == 0) {
            members.push(MemberInfo { path, index, size, is_link: entry.is_symlink(), visibility });
        }
    }
    members.sort_by(|a, b| a.path.split('/').cmp(b.path.split('/')));
    Ok(members)
}

/// The path with `/` as its separator, and without empty, `.` and `..` components.
fn normalize_path(name: &str) -> String {
    let components = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "." | ".."));
    components.collect::<Vec<_>>().join("/")
}
