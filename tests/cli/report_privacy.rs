//! What reports disclose: `--anonymous-sources` and file permissions.

use std::fs;

use crate::support::{Sandbox, prose};

/// Two theses with one title page, except for the author's name and number.
fn create_theses() -> Sandbox {
    let sandbox = Sandbox::new();
    for (seed, path, author) in [
        (2, "theses/own.txt", "Ownname, number 5550000"),
        (3, "theses/zz.txt", "Othername, number 7100001"),
    ] {
        let title = "Thesis submitted for the degree of master of science in urban planning";
        let (declaration, body) = (prose(1, 80), prose(seed, 200));
        sandbox.write(path, format!("{title} by {author}, who declares: {declaration}\n{body}"));
    }
    sandbox.write("library/zz.txt", sandbox.read("theses/zz.txt"));
    sandbox.write("unrelated/book.txt", prose(4, 100));
    sandbox
}

#[test]
fn anonymous_report_omits_name_on_matching_title_page() {
    let sandbox = create_theses();
    for (index, command) in [
        "query library theses/own.txt",
        "compare theses/own.txt library/zz.txt",
        "query unrelated theses --among",
        "cross theses",
    ]
    .into_iter()
    .enumerate()
    {
        for format in ["text", "csv", "html"] {
            // The output of a batch also has the other author's own report, which comes second.
            let read_own_report = |flag: &str| {
                let path = format!("{index}-{format}{flag}");
                sandbox.ok(&format!("{command} --format {format} -o {path} {flag}"));
                let page = sandbox.path(&path).join("theses_own.txt.html");
                let output = fs::read_to_string(page)
                    .or_else(|_| fs::read_to_string(sandbox.path(&path)))
                    .unwrap();
                let other_report_start = output.find("\ntheses/zz.txt: ");
                let other_report_start = other_report_start.or(output.find("\n\"theses/zz.txt\""));
                output[..other_report_start.unwrap_or(output.len())].to_owned()
            };
            assert!(read_own_report("").contains("Othername"), "{command}: {format}");
            let output = read_own_report("--anonymous-sources");
            assert!(output.contains("planning by") && output.contains("[…]"), "{output}");
            for secret in ["Othername", "7100001", "zz.txt"] {
                assert!(!output.contains(secret), "{command}: {format} has {secret}");
            }
        }
    }
}

#[cfg(unix)]
#[test]
fn output_is_no_more_readable_than_private_input() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = create_theses();
    let get_mode = |name: &str| sandbox.path(name).metadata().unwrap().permissions().mode() & 0o777;
    fs::set_permissions(sandbox.path("theses/own.txt"), PermissionsExt::from_mode(0o600)).unwrap();
    for command in [
        "query library theses/own.txt -o text",
        "query library theses/own.txt --format pan -o nested/pan",
        "query library theses/own.txt --format html -o pages/",
        "compare library/zz.txt theses/own.txt --format json -o json",
        "rank library theses/own.txt -o matrix",
        "rank library theses -o document_directory_matrix",
        "rank theses library/zz.txt -o source_directory_matrix",
        "encoplot library/zz.txt theses/own.txt --plot plot",
    ] {
        sandbox.ok(command);
    }
    let directory_files = ["nested/pan/own.xml", "pages/own.txt.html", "pages/index.html"];
    let matrices = ["matrix", "document_directory_matrix", "source_directory_matrix"];
    for name in ["text", "json", "plot"].into_iter().chain(matrices).chain(directory_files) {
        assert_eq!(get_mode(name), 0o600, "{name}");
    }
    assert_eq!(["nested/pan", "pages"].map(get_mode), [0o700; 2]);

    sandbox.ok("query library theses/zz.txt -o public");
    assert_eq!(get_mode("public"), get_mode("theses/zz.txt"));
}
