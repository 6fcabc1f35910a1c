//! The files in `format-spec/golden`, which every later release must read.
//!
//! With `WRITE_GOLDEN=1` in the environment, the first test regenerates those of the current format.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use plagindex::{BuildOptions, Document, Grams, Index, Region, UpdateOptions};
use serde::Deserialize;

use crate::sections::{reseal, sections};
use crate::support::{Sandbox, ids};

const CURRENT_VERSION: u32 = 2;
const ALL_GRAMS: [Grams; 2] = [Grams::Words, Grams::Bytes];

#[derive(Deserialize)]
struct Entry {
    id: String,
    text: String,
    #[serde(default)]
    metadata: BTreeMap<String, String>,
    #[serde(default)]
    pages: Vec<u32>,
    #[serde(default)]
    regions: Vec<Region>,
    /// The first format version whose golden files hold this document.
    #[serde(default)]
    min_version: u32,
}

fn golden(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("format-spec/golden").join(name)
}

fn get_index_path(version: u32, grams: Grams) -> PathBuf {
    golden(&format!("v{version}-{}.plx", grams.name()))
}

/// Creates a sandbox with a copy of a golden file as `a.plx`.
fn create_sandbox(version: u32, grams: Grams) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.plx", fs::read(get_index_path(version, grams)).unwrap());
    sandbox
}

fn read_version(sandbox: &Sandbox, name: &str) -> u32 {
    Index::open(sandbox.path(name)).unwrap().info().format_version
}

fn assert_equals_build(sandbox: &Sandbox, name: &str, documents: Vec<Document>, grams: Grams) {
    let options = BuildOptions { grams, force: true, ..Default::default() };
    plagindex::build(sandbox.path("expected.plx"), documents, &options).unwrap();
    assert_eq!(read_version(sandbox, name), CURRENT_VERSION);
    assert!(sandbox.read(name) == sandbox.read("expected.plx"), "{name} differs from a build");
}

/// The documents to build from, then those of each `add`.
fn read_recipe(version: u32) -> Vec<Vec<Document>> {
    let steps: Vec<Vec<Entry>> =
        serde_json::from_slice(&fs::read(golden("recipe.json")).unwrap()).unwrap();
    let document = |Entry { id, text, metadata, pages, regions, .. }| Document {
        regions,
        metadata,
        pages,
        ..Document::new(id, text)
    };
    let is_included = |entry: &Entry| entry.min_version <= version;
    let convert_step = |step: Vec<_>| step.into_iter().filter(is_included).map(document).collect();
    steps.into_iter().map(convert_step).collect()
}

#[test]
fn the_recipe_gives_the_golden_bytes() {
    for grams in ALL_GRAMS {
        let golden_path = get_index_path(CURRENT_VERSION, grams);
        let (sandbox, mut steps) = (Sandbox::new(), read_recipe(CURRENT_VERSION).into_iter());
        let (path, options) = (sandbox.path("a.plx"), BuildOptions { grams, ..Default::default() });
        plagindex::build(&path, steps.next().unwrap(), &options).unwrap();
        for step in steps {
            plagindex::add(&path, step, &UpdateOptions::default()).unwrap();
        }
        let info = Index::open(&path).unwrap().info();
        assert!(info.segments == 2 && info.sizes.bitmaps > 0 && info.sizes.outside_segments > 500);
        assert!(info.sizes.text < info.text_bytes, "no text is compressed");
        if std::env::var_os("WRITE_GOLDEN").is_some() {
            fs::copy(&path, &golden_path).unwrap();
        }
        let index = Index::open(&path).unwrap();
        for expected in read_recipe(CURRENT_VERSION).concat() {
            let regions = index.document(&expected.id).unwrap().regions;
            assert_eq!(regions, expected.regions, "detected regions of {}", expected.id);
        }
        let is_same = sandbox.read("a.plx") == fs::read(golden_path).unwrap();
        assert!(is_same, "the bytes have changed: see \"Later versions\" in format-spec/README.md");
    }
}

#[test]
fn the_golden_files_answer() {
    for (version, grams) in (1..=CURRENT_VERSION).flat_map(|n| ALL_GRAMS.map(|grams| (n, grams))) {
        let sandbox = create_sandbox(version, grams);
        sandbox.ok("verify a.plx");
        assert!(sandbox.ok("info a.plx").contains(&format!("format version  {version}\n")));
        let index = Index::open(sandbox.path("a.plx")).unwrap();
        for document in read_recipe(version).concat() {
            assert_eq!(index.document(&document.id).unwrap(), document);
            if document.id.starts_with("texts/") {
                let report = sandbox
                    .write("essay.txt", format!("\u{feff}{}", document.text))
                    .report("query a.plx essay.txt");
                assert_eq!(ids(&report["sources"]), [&document.id]);
                assert_eq!(report["similarity"], 1.0, "{}", document.id);
                assert_eq!(report["sources"][0]["kernel"], 1.0, "{}", document.id);
            }
        }
        assert!(sandbox.read("a.plx") == fs::read(get_index_path(version, grams)).unwrap());
    }
}

#[test]
fn add_replace_and_remove_migrate_format_1() {
    let options = UpdateOptions { replace: true, ..UpdateOptions::default() };
    let documents = read_recipe(1).concat();
    let replacement = Document::new(&documents[0].id, "A replacement for the first document");
    let addition = Document::new("addition", "One more document");
    for grams in ALL_GRAMS {
        for (new_document, kept_from) in [(Some(&addition), 0), (Some(&replacement), 1), (None, 1)]
        {
            let sandbox = create_sandbox(1, grams);
            let path = sandbox.path("a.plx");
            let changes = match new_document {
                Some(document) => plagindex::add(path, [document.clone()], &options),
                None => plagindex::remove(path, &[&documents[0].id], &options),
            };
            assert!(changes.unwrap().warnings[0].contains("migrated from format version 1 to 2"));
            let expected = documents[kept_from..].iter().chain(new_document).cloned().collect();
            assert_equals_build(&sandbox, "a.plx", expected, grams);
        }
    }
}

#[test]
fn no_op_and_failed_updates_leave_format_1_unchanged() {
    let (sandbox, options) = (create_sandbox(1, Grams::Words), UpdateOptions::default());
    let (path, original) = (sandbox.path("a.plx"), sandbox.read("a.plx"));
    let changes = plagindex::add(&path, read_recipe(1).concat(), &options).unwrap();
    assert_eq!((changes.added, changes.warnings.len()), (0, 0));
    assert!(plagindex::add(&path, [("short", "A changed text")], &options).is_err());
    assert!(plagindex::remove(&path, &["unknown"], &options).is_err());
    assert!(sandbox.read("a.plx") == original);
}

#[test]
fn format_1_joins_and_merges_with_format_2() {
    for grams in ALL_GRAMS {
        let sandbox = Sandbox::new();
        let paths = [1, 2].map(|version| get_index_path(version, grams));
        let joined = Index::open_all(&paths).unwrap().info();
        assert_eq!(joined.fingerprint, Index::open(&paths[1]).unwrap().info().fingerprint);
        assert_eq!(joined.format_version, 1);

        plagindex::merge(&paths, sandbox.path("a.plx"), &BuildOptions::default()).unwrap();
        let mut expected = read_recipe(1).concat();
        expected.extend(read_recipe(2).concat().into_iter().find(|it| it.id == "structured"));
        assert_equals_build(&sandbox, "a.plx", expected, grams);
    }
}

#[test]
fn format_1_regions_are_derived_from_the_text_and_stored_by_migration() {
    let sandbox = Sandbox::new();
    sandbox.write("a.plx", fs::read(golden("v1-structured.plx")).unwrap()).ok("verify a.plx");
    let marked = read_recipe(2).concat().into_iter().find(|it| it.id == "structured").unwrap();
    let derived = Index::open(sandbox.path("a.plx")).unwrap().document("structured").unwrap();
    assert_eq!(derived.regions.last(), marked.regions.last(), "the reference list");

    sandbox.write("new.txt", "One more document").ok("add a.plx new.txt");
    assert_eq!(
        Index::open(sandbox.path("a.plx")).unwrap().document("structured").unwrap(),
        derived
    );
    let addition = Document::new("new.txt", "One more document");
    let expected = vec![Document::new(marked.id, marked.text), addition];
    assert_equals_build(&sandbox, "a.plx", expected, Grams::Words);
}

#[test]
fn a_later_release_may_add_what_this_one_can_skip() {
    let file = fs::read(get_index_path(CURRENT_VERSION, Grams::Words)).unwrap();
    let manifest = sections(&file).next().unwrap().payload;
    let section = |tag: &[u8], payload: &[u8]| {
        [payload, &[0; 4], &(payload.len() as u64).to_le_bytes(), tag, &[0; 4]].concat()
    };
    let record = |tag: &[u8], body: &[u8]| [tag, &(body.len() as u32).to_le_bytes(), body].concat();
    let longer = |old: &[u8]| record(b"SEGM", &[&old[8..], b"a new field"].concat());
    let segments: Vec<_> = file[manifest].chunks(104).flat_map(longer).collect();
    let sandbox = Sandbox::new();
    let extend = |tag| {
        let manifest = [record(tag, b"body"), segments.clone()].concat();
        let mut file =
            [file.clone(), section(b"XTRA", b"payload"), section(b"MANI", &manifest)].concat();
        reseal(&mut file);
        sandbox.write("a.plx", file)
    };
    let expected = sandbox.write("a.plx", &file).ok("verify a.plx");
    assert_eq!(extend(b"note").ok("verify a.plx"), expected);
    assert!(extend(b"NOTE").error("list a.plx").contains("unknown kind"));
}
