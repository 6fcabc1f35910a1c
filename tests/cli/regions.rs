//! How the regions of a document and of its sources change a result.

use crate::support::{Sandbox, generate_sentence, get_similarity, list_reasons, passages, prose};

fn generate_references() -> String {
    let generate_entry = |seed: u64| {
        let title = generate_sentence(50 + seed, 7);
        format!(
            "Tide Office ({}). {title} Harbour Review, {seed}(2), 10-{}.\n\n",
            1990 + seed,
            20 + seed
        )
    };
    format!("References\n\n{}", (1..7).map(generate_entry).collect::<String>())
}

#[test]
fn sentence_continues_across_a_figure_in_either_text() {
    let (sandbox, sentence) = (Sandbox::new(), generate_sentence(1, 22));
    let words: Vec<_> = sentence.split(' ').collect();
    let (head, tail) = (words[..11].join(" "), words[11..].join(" "));
    let (caption, before, after) = (prose(2, 150), prose(3, 80), prose(4, 80));
    let figure = format!("<figure><figcaption>{caption}</figcaption></figure>");
    sandbox.write("split.html", format!("<p>{before} {head}</p>{figure}<p>{tail} {after}</p>"));
    sandbox.write("whole.txt", format!("{} {sentence} {}", prose(5, 80), prose(6, 80)));
    sandbox.write("caption.txt", &caption);
    sandbox.ok("build split.html -o split.plx");
    sandbox.ok("build whole.txt -o whole.plx");
    for line in [
        "compare split.html whole.txt",
        "compare whole.txt split.html",
        "query whole.plx split.html",
        "query split.plx whole.txt",
    ] {
        let report = sandbox.report(&format!("{line} --min-words 20"));
        let [passage] = passages(&report)[..] else { panic!("{line}: {report}") };
        assert_eq!(passage["matched_words"], 22, "{line}");
    }
    assert_eq!(get_similarity(&sandbox.report("query split.plx caption.txt")), 1.0);
}

#[test]
fn reference_list_counts_only_when_included() {
    let sandbox = Sandbox::new();
    for seed in [1, 2] {
        sandbox.write(
            &format!("{seed}.txt"),
            format!("{}\n\n{}", prose(seed, 300), generate_references()),
        );
    }
    let report = sandbox.report("compare 1.txt 2.txt");
    assert_eq!((get_similarity(&report), list_reasons(&report)), (0.0, vec!["bibliography"]));
    let included = sandbox.report("compare 1.txt 2.txt --include-bibliography");
    assert_eq!(list_reasons(&included), [""]);
    assert!(get_similarity(&included) > 0.2, "{included}");
}

#[test]
fn prose_under_a_references_heading_counts() {
    let (sandbox, copied) = (Sandbox::new(), prose(1, 149));
    sandbox.write("essay.txt", format!("{}\n\nReferences\n\n{copied}", prose(2, 150)));
    sandbox.write("source.txt", copied);
    assert_eq!(get_similarity(&sandbox.report("compare essay.txt source.txt")), 149.0 / 300.0);
}

#[test]
fn block_quotation_is_excluded_with_quotes() {
    let (sandbox, quoted) = (Sandbox::new(), prose(1, 50));
    sandbox
        .write("essay.html", format!("<p>{}</p><blockquote>{quoted}</blockquote>", prose(2, 50)));
    sandbox.write("source.txt", quoted);
    assert_eq!(get_similarity(&sandbox.report("compare essay.html source.txt")), 0.5);
    let report = sandbox.report("compare essay.html source.txt --exclude-quotes");
    assert_eq!((get_similarity(&report), list_reasons(&report)), (0.0, vec!["quote"]));
}

#[test]
fn running_header_counts_only_with_boilerplate() {
    let (sandbox, header) = (Sandbox::new(), prose(1, 22).replace('\n', " ").replace('.', ""));
    for seed in [10, 20] {
        let pages = (0..5).map(|page| format!("{header}\n\n{}\n", prose(seed + page, 300)));
        sandbox.write(&format!("{seed}.txt"), Vec::from_iter(pages).join("\x0c"));
    }
    let report = sandbox.report("compare 10.txt 20.txt");
    assert_eq!((get_similarity(&report), list_reasons(&report)[0]), (0.0, "header_footer"));
    let included = sandbox.report("compare 10.txt 20.txt --include-boilerplate");
    assert!(get_similarity(&included) > 0.06, "{included}");
}
