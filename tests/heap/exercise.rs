//! All that the library does with an index, on a file of any bytes. The fuzz target runs this too.

use std::path::Path;

use plagindex::{BuildOptions, Index, Progress, QueryOptions, UpdateOptions};

use crate::sections::reseal;

const NEW_TEXT: &str = "Handed in for marking, and added to an index that nobody should trust.";

/// Gives `file` valid checksums and uses it in `folder`. Returns whether it passed `verify`.
///
/// Errors are fine, unless it did pass: then everything must work, and keep it sound.
pub fn exercise(file: &[u8], folder: &Path) -> bool {
    let (path, merged, mut file) = (folder.join("a.plx"), folder.join("b.plx"), file.to_vec());
    reseal(&mut file);
    std::fs::write(&path, &file).unwrap();
    let Ok(index) = Index::open(&path) else { return false };
    let progress = Progress::default();
    let is_sound = index.verify(&progress).is_ok();
    let expect =
        |outcome: plagindex::Result<()>| assert!(!is_sound || outcome.is_ok(), "{outcome:?}");

    index.info();
    let (mut essay, mut listed) = (NEW_TEXT.to_owned(), Vec::new());
    expect(index.list().map(|listings| listed = listings));
    listed.sort_by_key(|listing| std::cmp::Reverse(listing.length));
    for listing in listed.iter().take(8) {
        expect(index.document(&listing.id).map(|found| {
            essay.extend(found.text.chars().take(300));
            // This holds even if the file does not pass `verify`.
            assert!(found.regions.array_windows().all(|[left, right]| left.end <= right.start));
            assert!(found.regions.iter().all(|region| !found.text[region.to_range()].is_empty()));
        }));
    }
    let options = QueryOptions { min_words: 5, ..QueryOptions::default() };
    // A query or an `add` would load the model that a file with embeddings names.
    let needs_model = index.has_embeddings();
    if !needs_model {
        expect(index.query_document(("essay", essay), &options).map(drop));
    }
    expect(index.clone().join(index).map(drop));

    let force = BuildOptions { force: true, ..BuildOptions::default() };
    let replace = UpdateOptions { replace: true, ..UpdateOptions::default() };
    expect(plagindex::merge(&[&path], &merged, &force).map(drop));
    if !needs_model {
        expect(plagindex::add(&path, [("new", NEW_TEXT)], &replace).map(drop));
    }
    if let Some(listing) = listed.first() {
        expect(plagindex::remove(&path, &[&listing.id], &replace).map(drop));
    }
    if is_sound {
        expect([path, merged].iter().try_for_each(|path| Index::open(path)?.verify(&progress)));
    }
    is_sound
}
