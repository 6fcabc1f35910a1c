use std::os::unix::fs::{MetadataExt, PermissionsExt};

use super::*;
use crate::report::{MatrixFormat, ReadAccess};

fn get_mode(path: &Path) -> u32 {
    path.metadata().unwrap().mode() & 0o777
}

fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, PermissionsExt::from_mode(mode)).unwrap();
}

fn build_report(id: &str, access: ReadAccess) -> Report {
    Report { access, ..report(id) }
}

/// The modes that the umask gives to a new file and a new directory.
fn get_default_modes() -> [u32; 2] {
    let directory = tempfile::tempdir().unwrap();
    let paths = ["file", "directory"].map(|name| directory.path().join(name));
    fs::write(&paths[0], "").unwrap();
    fs::create_dir(&paths[1]).unwrap();
    paths.map(|path| get_mode(&path))
}

#[test]
fn restricts_output_to_intersection_of_reports() {
    let [file_mode, directory_mode] = get_default_modes();
    let directory = tempfile::tempdir().unwrap();
    let group_id = directory.path().metadata().unwrap().gid();
    for (access, mask) in [
        (ReadAccess::Everyone, 0o777),
        (ReadAccess::Group(group_id), 0o770),
        (ReadAccess::Group(group_id + 1), 0o700),
        (ReadAccess::Owner, 0o700),
    ] {
        for format in ALL_FORMATS {
            let path = directory.path().join(format!("{access:?}-{format:?}"));
            let reports = [report("a"), build_report("b", access), report("c")];
            write(&path, options(format), &reports).unwrap();
            if path.is_file() {
                assert_eq!(get_mode(&path), file_mode & mask, "{path:?}");
                continue;
            }
            assert_eq!(get_mode(&path), directory_mode & mask, "{path:?}");
            assert_eq!(names(&path).len(), if format == Format::Html { 4 } else { 3 });
            for name in names(&path) {
                let mask = if name.starts_with(['a', 'c']) { 0o777 } else { mask };
                assert_eq!(get_mode(&path.join(&name)), file_mode & mask, "{path:?} {name}");
            }
        }
    }
}

#[test]
fn keeps_unfinished_output_private() {
    for format in ALL_FORMATS {
        let directory = tempfile::tempdir().unwrap();
        let mut writer =
            Writer::to_path(&directory.path().join("out"), options(format), true).unwrap();
        writer.write(&report("a")).unwrap();
        let [name] = names(directory.path()).try_into().unwrap();
        assert_eq!(get_mode(&directory.path().join(name)) & 0o077, 0, "{format:?}");
    }
}

#[test]
fn replacement_narrows_but_never_widens() {
    for (format, file_name) in [(Format::Json, "out"), (Format::Pan, "out/a.xml")] {
        for (old_mode, access, expected_mode) in [
            (0o600, ReadAccess::Everyone, 0o600),
            (0o664, ReadAccess::Everyone, 0o664),
            (0o644, ReadAccess::Owner, 0o600),
        ] {
            // The new content differs from the first of these, and equals the second.
            for old_report in [unreadable("a"), report("a")] {
                let directory = tempfile::tempdir().unwrap();
                let [path, file] = ["out", file_name].map(|name| directory.path().join(name));
                write(&path, options(format), &[old_report]).unwrap();
                set_mode(&file, old_mode);
                write(&path, options(format), &[build_report("a", access)]).unwrap();
                assert_eq!(get_mode(&file), expected_mode, "{format:?} {old_mode:o}");
            }
        }
    }
}

/// The group bits of a file with an ACL are its mask, not the permissions of its group.
#[cfg(target_os = "linux")]
#[test]
fn replacement_does_not_grant_acl_mask_to_group() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("out");
    write(&path, options(Format::Json), &[report("a")]).unwrap();
    // user::rw- user:12345:r-- group::--- mask::r-- other::---
    let entries = [(1, 6, !0), (2, 4, 12345), (4, 0, !0), (16, 4, !0), (32, 0, !0)];
    let fields = entries.into_iter().flat_map(|(tag, bits, id)| [tag | bits << 16, id]);
    let acl = Vec::from_iter([2].into_iter().chain(fields).flat_map(u32::to_le_bytes));
    let flags = rustix::fs::XattrFlags::empty();
    match rustix::fs::setxattr(&path, "system.posix_acl_access", &acl, flags) {
        Err(rustix::io::Errno::NOTSUP) => return eprintln!("skipped: no ACL support"),
        result => result.unwrap(),
    }
    assert_eq!(get_mode(&path), 0o640);
    write(&path, options(Format::Json), &[report("b")]).unwrap();
    assert_eq!(get_mode(&path), 0o600);
}

#[test]
fn keeps_mode_of_existing_directory() {
    let directory = tempfile::tempdir().unwrap();
    set_mode(directory.path(), 0o751);
    write(directory.path(), options(Format::Pan), &[build_report("a", ReadAccess::Owner)]).unwrap();
    assert_eq!(get_mode(directory.path()), 0o751);
    assert_eq!(get_mode(&directory.path().join("a.xml")), 0o600);
}

#[test]
fn restricts_matrix_to_explicit_access() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("matrix.csv");
    let mut file = MatrixFormat::Csv.create(&path, &[]).unwrap();
    file.restrict_access(ReadAccess::Owner);
    file.commit().unwrap();
    assert_eq!(get_mode(&path), 0o600);
}
