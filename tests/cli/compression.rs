//! Compressed text and the catalog, in whole indexes.

use plagindex::{BuildOptions, Document, Index, Progress, UpdateOptions};

use crate::sections::sections;
use crate::support::{Sandbox, prose};

fn build_index(
    sandbox: &Sandbox,
    name: &str,
    documents: &[Document],
    thread_count: usize,
) -> Vec<u8> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap();
    let build =
        || plagindex::build(sandbox.path(name), documents.to_vec(), &BuildOptions::default());
    pool.install(build).unwrap();
    sandbox.read(name)
}

/// Metadata counts towards the documents that train the symbol table, so the first four do.
fn generate_documents() -> Vec<Document> {
    let mut documents =
        Vec::from_iter((0..40).map(|seed| Document::new(seed.to_string(), prose(seed, 1500))));
    for document in &mut documents[..4] {
        document.metadata.insert("padding".into(), "-".repeat(1 << 20));
    }
    documents.insert(30, Document::new("han", "渡船在黎明时没有出发。".repeat(100)));
    documents
}

#[test]
fn the_bytes_depend_only_on_the_documents_and_their_order() {
    let (sandbox, documents) = (Sandbox::new(), generate_documents());
    let expected = build_index(&sandbox, "whole.plx", &documents, 1);
    assert!(build_index(&sandbox, "threads.plx", &documents, 8) == expected);

    build_index(&sandbox, "first.plx", &documents[..20], 2);
    build_index(&sandbox, "second.plx", &documents[20..], 2);
    sandbox.ok("merge first.plx second.plx -o merged.plx");
    assert!(sandbox.read("merged.plx") == expected);

    // Removing the first document changes the symbol table, and removing the last does not.
    for (id, kept) in [("0", &documents[1..]), ("39", &documents[..40])] {
        let path = sandbox.write("removed.plx", &expected).path("removed.plx");
        plagindex::remove(path, &[id], &UpdateOptions::default()).unwrap();
        assert!(sandbox.read("removed.plx") == build_index(&sandbox, id, kept, 2), "{id}");
    }
}

#[test]
fn a_compressed_index_answers_like_a_plain_one() {
    let (sandbox, mut documents) = (Sandbox::new(), generate_documents());
    documents.iter_mut().for_each(|document| document.metadata.clear());
    documents[7].text = documents[7].text.replace(". ", ".\r\n").replace('e', "é");
    documents[8].text = documents[8].text.replacen(' ', &" ".repeat(300), 50);
    build_index(&sandbox, "a.plx", &documents, 2);
    let compressed = Index::open(sandbox.path("a.plx")).unwrap();
    let (plain, _) = Index::temporary(documents.clone(), &BuildOptions::default()).unwrap();
    let [compressed_info, plain_info] = [&compressed, &plain].map(Index::info);
    assert_eq!(plain_info.sizes.text, compressed_info.text_bytes);
    assert!(compressed_info.sizes.text < compressed_info.text_bytes * 3 / 4);
    compressed.verify(&Progress::default()).unwrap();
    assert_eq!(compressed.list().unwrap(), plain.list().unwrap());
    for document in &documents {
        assert_eq!(compressed.document(&document.id).unwrap().text, document.text);
    }
    for document in [5, 7, 8, 30].map(|index| &documents[index]) {
        let excerpt =
            &document.text[document.text.floor_char_boundary(document.text.len() * 2 / 3)..];
        for query in [&document.text, excerpt] {
            let report = compressed.query(query).unwrap();
            assert_eq!(report.sources[0].id, document.id);
            assert_eq!(report, plain.query(query).unwrap());
        }
    }
}

#[test]
fn list_and_info_read_no_document_body() {
    let sandbox = Sandbox::new();
    let mut file = build_index(&sandbox, "a.plx", &generate_documents()[4..], 2);
    let commands = ["list a.plx --format json", "info a.plx"];
    let expected = commands.map(|command| sandbox.ok(command));
    // The first blocks hold the symbol table.
    let bodies = sections(&file).last().unwrap().payload;
    file[bodies.start + 3072..bodies.end].fill(0);
    sandbox.write("a.plx", file).error("show a.plx 39");
    assert_eq!(commands.map(|command| sandbox.ok(command)), expected);
}
