use std::io;

use super::*;
use crate::error::{Error, Parameter};

const ONE_FILE: [Format; 4] = [Format::Text, Format::Json, Format::Csv, Format::Html];

#[track_caller]
fn assert_refused(result: Result<()>) {
    assert!(matches!(result, Err(Error::WouldOverwrite { .. })), "{result:?}");
}

#[test]
fn a_file_is_replaced_only_by_its_own_kind() {
    let scratch = tempfile::tempdir().unwrap();
    let path = scratch.path().join("out");
    let others = [
        "An essay about plagindex.\n",
        "{\"document\":\"a\",\"status\":\"checked\",\"text\":\"A corpus.\"}\n",
        "document,status\na,late\n",
        "<!doctype html>\n<p>A web page.",
        "\u{89}PLX\0\0",
    ];
    let mut contents = others.map(|content| (None, content.to_owned())).to_vec();
    contents.extend(ONE_FILE.map(|kind| (Some(kind), render(options(kind), &[unreadable("old")]))));
    for format in ONE_FILE {
        for (kind, content) in &contents {
            fs::write(&path, content).unwrap();
            let result = write(&path, options(format), &[report("new")]);
            let now = fs::read_to_string(&path).unwrap();
            if *kind == Some(format) {
                assert_eq!(now, render(options(format), &[report("new")]));
            } else {
                assert_refused(result);
                assert_eq!(&now, content);
            }
            assert_eq!(names(scratch.path()), ["out"]);
        }
    }
}

#[test]
fn an_input_is_kept_even_if_it_is_a_report_or_empty() {
    let scratch = tempfile::tempdir().unwrap();
    let (path, empty) = (scratch.path().join("out"), scratch.path().join("empty"));
    let reading = |input: &Path| WriteOptions { inputs: vec![input.into()], ..Default::default() };
    write(&path, reading(scratch.path()), &[report("a")]).unwrap();
    write(&path, reading(scratch.path()), &[report("b")]).unwrap();
    assert_refused(write(&path, reading(&path), &[report("c")]));

    fs::write(&empty, "").unwrap();
    assert_refused(write(&empty, reading(scratch.path()), &[report("a")]));
    write(&empty, reading(&path), &[report("a")]).unwrap();
}

#[test]
fn an_unfinished_run_leaves_the_earlier_output() {
    let scratch = tempfile::tempdir().unwrap();
    let path = scratch.path().join("out");
    write(&path, options(Format::Json), &[report("old")]).unwrap();
    let before = fs::read(&path).unwrap();
    Writer::to_path(&path, options(Format::Json), true).unwrap().write(&report("new")).unwrap();
    assert_eq!(fs::read(&path).unwrap(), before);
    assert_eq!(names(scratch.path()), ["out"]);
}

#[test]
fn a_folder_is_rewritten_but_truth_and_web_pages_are_kept() {
    let truth = "<document reference=\"a.txt\">\n</document>";
    for (format, name) in [(Format::Pan, "a.xml"), (Format::Html, "index.html")] {
        let scratch = tempfile::tempdir().unwrap();
        let file = scratch.path().join(name);
        write(scratch.path(), options(format), &[report("a"), report("b")]).unwrap();
        let reports = [unreadable("a"), report("b")];
        write(scratch.path(), options(format), &reports).unwrap();
        assert!(fs::read_to_string(&file).unwrap().contains("it is a scan"));

        fs::write(&file, truth).unwrap();
        assert_refused(write(scratch.path(), options(format), &reports));
        assert_refused(write(&file, options(format), &reports));
        assert_eq!(fs::read_to_string(&file).unwrap(), truth);
    }
}

#[test]
fn a_path_that_names_a_folder_is_taken_for_one() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("out/");
    assert_refused(write(&folder, options(Format::Json), &[report("a")]));
    write(&folder, options(Format::Html), &[report("a")]).unwrap();
    assert_eq!(names(&folder), ["a.html", "index.html"]);
}

#[test]
fn every_document_gets_a_file_of_its_own_inside_the_folder() {
    let long = "é".repeat(400);
    let ids = [
        "a/x.txt",
        "b/x.txt",
        "a/X.TXT",
        "a_x.txt",
        "x~2",
        "x.pdf",
        "index",
        "INDEX",
        "../up",
        "/root",
        "..",
        ".",
        "",
        "..\\up",
        "nul",
        "é",
        "e\u{301}",
        "a\0\n",
        &long,
        &long[2..],
    ];
    for (format, extra) in [(Format::Pan, 0), (Format::Html, 1)] {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path().join("out");
        write(&folder, options(format), &ids.map(report)).unwrap();
        assert_eq!(names(scratch.path()), ["out"]);
        let folded = names(&folder).into_iter().map(|n| n.to_lowercase().replace("e\u{301}", "é"));
        let distinct: std::collections::HashSet<_> = folded.collect();
        assert_eq!(distinct.len(), ids.len() + extra);
        assert!(distinct.iter().all(|name| !name.starts_with('.') && !name.starts_with("nul")));
    }
}

#[cfg(unix)]
#[test]
fn links_are_judged_by_what_they_lead_to() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let scratch = tempfile::tempdir().unwrap();
    let [link, target, folder] = ["link", "target", "folder"].map(|n| scratch.path().join(n));
    symlink("target", &link).unwrap();
    write(&link, options(Format::Json), &[report("a")]).unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    write(&link, options(Format::Json), &[report("b")]).unwrap();
    assert!(link.is_symlink() && fs::read_to_string(&target).unwrap().contains("\"b\""));
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o640);

    let reading = WriteOptions { inputs: vec![target.clone()], ..options(Format::Json) };
    assert_refused(write(&link, reading, &[report("c")]));

    fs::create_dir(&folder).unwrap();
    symlink("../outside", folder.join("a.xml")).unwrap();
    assert_refused(write(&folder, options(Format::Pan), &[report("a")]));
    assert!(!scratch.path().join("outside").exists());
}

#[cfg(unix)]
#[test]
fn a_pipe_is_written_to_directly() {
    use std::os::fd::AsRawFd;
    let (reader, pipe) = io::pipe().unwrap();
    let path = format!("/dev/fd/{}", pipe.as_raw_fd());
    write(Path::new(&path), options(Format::Csv), &[report("a")]).unwrap();
    drop(pipe);
    assert_eq!(io::read_to_string(reader).unwrap(), render(options(Format::Csv), &[report("a")]));
}

#[test]
fn a_closed_pipe_is_an_io_error() {
    let (reader, pipe) = io::pipe().unwrap();
    drop(reader);
    let result = Writer::to_stream(pipe, options(Format::Json)).unwrap().write(&report("a"));
    let Err(Error::Io { source, .. }) = result else { panic!("{result:?}") };
    assert_eq!(source.kind(), io::ErrorKind::BrokenPipe);
}

#[test]
fn a_folder_of_files_cannot_go_to_a_stream() {
    let pan = Writer::to_stream(io::sink(), options(Format::Pan));
    assert!(matches!(pan, Err(Error::InvalidParameter { .. })));
    let mut html = Writer::to_stream(io::sink(), options(Format::Html)).unwrap();
    html.write(&report("a")).unwrap();
    let result = html.write(&report("b"));
    assert!(matches!(result, Err(Error::InvalidParameter { parameter: Parameter::Output, .. })));
}
