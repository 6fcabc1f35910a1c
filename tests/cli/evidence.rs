//! What is evidence of reuse, and what is not.

use serde_json::Value;

use crate::support::{
    Sandbox, excerpt, generate_sentence, get_similarity, items, list_reasons, passages, prose,
    replace_words,
};

/// `text` with its words in random order, as one sentence.
fn shuffle_words(text: &str, rng: &mut fastrand::Rng) -> String {
    let text = text.replace('.', "").to_lowercase();
    let mut words: Vec<_> = text.split_whitespace().collect();
    rng.shuffle(&mut words);
    let text = words.join(" ");
    format!("{}{}.", text[..1].to_uppercase(), &text[1..])
}

/// Writes `count` sources that each have one short sentence, and returns those sentences.
fn write_sentence_sources(sandbox: &Sandbox, count: u64) -> Vec<String> {
    let write_source = |seed: u64| {
        let sentence = generate_sentence(seed, 8 + seed as usize % 8);
        let text = format!("{} {sentence} {}", prose(100 + seed, 200), prose(200 + seed, 200));
        sandbox.write(&format!("src/{seed}.txt"), text);
        sentence
    };
    (0..count).map(write_source).collect()
}

#[test]
fn template_gives_no_score_to_adjacent_text() {
    let (prompt, mut rng) = (prose(1, 31), fastrand::Rng::with_seed(1));
    for seed in 10..30 {
        // The answers share some words in order, but too few to be significant alone.
        let answer = prose(seed, 120);
        let other = replace_words(&answer, 0.6 + 0.01 * seed as f64, &mut rng);
        let sandbox = Sandbox::new();
        sandbox.write("prompt.txt", &prompt).write("a.txt", &answer).write("b.txt", &other);
        sandbox.write("prompt-a.txt", format!("{prompt}\n\n{answer}"));
        sandbox.write("prompt-b.txt", format!("{prompt}\n\n{other}"));
        let is_match = |line| get_similarity(&sandbox.report(line)) > 0.0;
        assert_eq!(
            is_match("compare prompt-a.txt prompt-b.txt --template prompt.txt"),
            is_match("compare a.txt b.txt"),
            "seed {seed}"
        );
    }
}

#[test]
fn boilerplate_counts_only_when_included() {
    let licence = "This article is licensed under a Creative Commons Attribution 4.0 International \
        License, which permits use, sharing and reproduction in any medium, provided that the \
        original work is cited. All rights reserved.";
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", format!("{licence}\n\n{}", prose(1, 300)));
    sandbox.write("b.txt", format!("{licence}\n\n{}", prose(2, 300)));
    let report = sandbox.report("compare a.txt b.txt");
    assert_eq!((get_similarity(&report), list_reasons(&report)), (0.0, vec!["boilerplate"]));
    let included = sandbox.report("compare a.txt b.txt --include-boilerplate");
    assert_eq!(list_reasons(&included), [""]);
    assert_eq!(included["similarity"], report["similarity_without_exclusions"]);
}

#[test]
fn mosaic_is_found_unless_min_words_is_given() {
    let sandbox = Sandbox::new();
    let sentences = write_sentence_sources(&sandbox, 20);
    sandbox.write("together.txt", sentences.join(" "));
    let scattered = (300..).zip(&sentences).map(|(seed, it)| format!("{} {it} ", prose(seed, 60)));
    sandbox.write("scattered.txt", scattered.collect::<String>());
    assert_eq!(get_similarity(&sandbox.report("query src together.txt")), 1.0);
    assert_eq!(passages(&sandbox.report("query src scattered.txt")).len(), 20);
    assert_eq!(get_similarity(&sandbox.report("query src together.txt --min-words 20")), 0.0);
}

#[test]
fn single_short_sentence_is_no_mosaic() {
    let sandbox = Sandbox::new();
    let sentences = write_sentence_sources(&sandbox, 20);
    sandbox.write("essay.txt", format!("{} {} {}", prose(300, 200), sentences[4], prose(301, 200)));
    assert_eq!(get_similarity(&sandbox.report("query src essay.txt")), 0.0);
}

#[test]
fn pasted_sentences_are_no_summary() {
    let sentences: Vec<_> = (0..120).map(|seed| generate_sentence(seed, 14)).collect();
    let pasted: Vec<_> = sentences.iter().step_by(10).cloned().collect();
    let sandbox = Sandbox::new();
    sandbox.write("source.txt", sentences.join(" ")).write("essay.txt", pasted.join(" "));
    let report = sandbox.report("compare essay.txt source.txt");
    assert_eq!(get_similarity(&report), 1.0);
    assert!(passages(&report).iter().all(|passage| passage["kind"] != "summary"), "{report}");
}

#[test]
fn each_of_150_sources_of_an_edited_passage_is_found() {
    let (sandbox, mut essay) = (Sandbox::new(), String::new());
    for seed in 0..150 {
        let copied = generate_sentence(seed, 40);
        let text = format!("{} {copied} {}", prose(1000 + seed, 150), prose(2000 + seed, 150));
        sandbox.write(&format!("src/{seed}.txt"), text);
        let mut words: Vec<_> = copied.split(' ').collect();
        words.iter_mut().skip(4).step_by(7).for_each(|word| *word = "replacement");
        essay += &format!("{}\n\n", words.join(" "));
    }
    sandbox.write("essay.txt", essay);
    assert_eq!(items(&sandbox.report("query src essay.txt")["sources"]).len(), 150);
}

#[test]
fn rearranged_paragraphs_point_at_their_own_source_paragraphs() {
    let mut rng = fastrand::Rng::with_seed(1);
    let paragraphs: Vec<_> = (0..24).map(|seed| generate_sentence(seed, 80)).collect();
    let order: Vec<_> = (0..24).map(|index| index * 7 % 24).collect();
    let rewrite = |&index: &usize| {
        format!("The {}.", replace_words(&paragraphs[index], 0.3, &mut rng).replace('.', ""))
    };
    let rewrites: Vec<_> = order.iter().map(rewrite).collect();
    let (sandbox, essay, source) = (Sandbox::new(), rewrites.join("\n\n"), paragraphs.join("\n\n"));
    sandbox.write("essay.txt", &essay).write("source.txt", &source);
    let report = sandbox.report("compare essay.txt source.txt");
    let get_excerpts = |it: &Value| [excerpt(&essay, it, ""), excerpt(&source, it, "source_")];
    let actual: Vec<_> = passages(&report).into_iter().map(get_excerpts).collect();
    let expected = rewrites.iter().zip(&order).map(|(it, &i)| [it.clone(), paragraphs[i].clone()]);
    assert_eq!(actual, expected.collect::<Vec<_>>());
}

#[test]
fn similar_paragraph_counts_only_in_a_pair_with_other_reuse() {
    let mut rng = fastrand::Rng::with_seed(2);
    let (original, copied) = (generate_sentence(1, 60), prose(2, 150));
    let rewrite = shuffle_words(&replace_words(&original, 0.5, &mut rng), &mut rng);
    let sandbox = Sandbox::new();
    let join = |parts: &[&str]| parts.join("\n\n");
    sandbox.write("source.txt", join(&[&copied, &prose(3, 900), &original, &prose(4, 900)]));
    sandbox.write("alone.txt", join(&[&prose(5, 900), &rewrite, &prose(6, 900)]));
    let essay = join(&[&prose(5, 900), &rewrite, &prose(6, 900), &copied]);
    sandbox.write("related.txt", &essay);
    assert_eq!(get_similarity(&sandbox.report("compare alone.txt source.txt")), 0.0);
    let report = sandbox.report("compare related.txt source.txt");
    let actual: Vec<_> = passages(&report).iter().map(|it| excerpt(&essay, it, "")).collect();
    assert_eq!(actual, [rewrite, copied]);
}

#[test]
fn copied_part_gives_no_score_to_the_remainder_of_its_paragraph() {
    let mut rng = fastrand::Rng::with_seed(3);
    let (copied, original) = (prose(1, 120), prose(2, 200));
    let topical = shuffle_words(&replace_words(&original, 0.76, &mut rng), &mut rng);
    let sandbox = Sandbox::new();
    sandbox.write("source.txt", format!("{copied} {original}"));
    sandbox.write("essay.txt", format!("{copied} {topical}"));
    let report = sandbox.report("compare essay.txt source.txt");
    let [passage] = passages(&report)[..] else { panic!("{report}") };
    assert_eq!(passage["words"], 120);
}

#[test]
fn table_counts_only_if_it_was_copied() {
    let generate_table = |seed, generate_cell: fn(&mut fastrand::Rng, bool) -> u32| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let cells = (0..400).map(|cell| (cell, generate_cell(&mut rng, cell % 21 == 0)));
        let cells =
            cells.map(|(cell, it)| format!("{it}{}", if cell % 20 == 19 { '\n' } else { ' ' }));
        cells.collect::<String>()
    };
    let sandbox = Sandbox::new();
    for seed in [1, 2] {
        let sparse =
            generate_table(seed, |rng, is_diagonal| u32::from(is_diagonal) * rng.u32(80..100));
        sandbox.write(&format!("sparse-{seed}.txt"), format!("{}\n\n{sparse}", prose(seed, 100)));
        let dense = generate_table(3, |rng, _| rng.u32(..6));
        sandbox.write(&format!("copied-{seed}.txt"), format!("{}\n\n{dense}", prose(seed, 100)));
    }
    let report = sandbox.report("compare sparse-1.txt sparse-2.txt");
    assert_eq!(get_similarity(&report), 0.0);
    assert!(list_reasons(&report).contains(&"low_complexity"), "{report}");
    let similarity = get_similarity(&sandbox.report("compare copied-1.txt copied-2.txt"));
    assert!((0.8..0.82).contains(&similarity), "{similarity}");
}

#[test]
fn misread_words_count_as_matched() {
    let source = "The ferryman kept a small ledger of every crossing, and in the modern inventory \
        of the parish those pages remain the only evidence that the river was ever used for \
        carrying wool down to the coast.";
    let scan =
        [("small", "smal1"), ("modern", "rnodern"), ("crossing", "croffing"), ("ever ", "euer ")]
            .iter()
            .fold(source.to_owned(), |text, (from, to)| text.replace(from, to));
    let sandbox = Sandbox::new();
    sandbox.write("source.txt", source).write("scan.txt", scan);
    let report = sandbox.report("compare scan.txt source.txt");
    assert_eq!(get_similarity(&report), 1.0);
    assert_eq!(passages(&report)[0]["kind"], "edited");
}

#[test]
fn short_document_is_checked_whole() {
    let question = "Which of these planets takes the longest time to complete one full orbit?";
    let sandbox = Sandbox::new();
    sandbox.write("src/a.txt", format!("{} {question} {}", prose(1, 300), prose(2, 300)));
    sandbox.write("edited.txt", question.replace("longest", "greatest"));
    sandbox
        .write("other.txt", "Which of these planets takes its name from a Roman god of the sea?");
    sandbox.write("fragment.txt", "Which of these planets takes the longest");
    assert!(get_similarity(&sandbox.report("query src edited.txt")) > 0.9);
    assert_eq!(get_similarity(&sandbox.report("query src other.txt")), 0.0);
    assert_eq!(sandbox.report("query src fragment.txt")["status"], "too_short");
}

#[test]
fn an_exact_match_is_found_at_any_distance_from_a_strong_region() {
    let (sandbox, [long, short]) = (Sandbox::new(), [prose(1, 300), generate_sentence(2, 20)]);
    sandbox
        .write("src/a.txt", format!("{long} {} {short} {}", prose(3, 9000), prose(4, 9000)))
        .write("query.txt", format!("{long} {} {short}", prose(5, 9000)))
        .write("near.json", r#"{"retrieval": {"max_strong_distance": 0}}"#);
    let report = sandbox.report("query src query.txt --scoring near.json");
    assert_eq!(passages(&report).len(), 2);
    assert_eq!(report["sources"], sandbox.report("query src query.txt")["sources"]);
}
