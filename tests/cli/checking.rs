//! What `query`, `compare` and `cross` find, and under which source they report it.

use std::collections::{BTreeMap, HashSet};

use serde_json::json;

use crate::support::{Sandbox, excerpt, ids, items, json_lines, passages, prose};

/// `middle`, between two stretches of unrelated prose.
fn around(seed: u64, middle: &str) -> String {
    format!("{} {middle} {}", prose(seed, 80), prose(!seed, 80))
}

#[test]
fn a_copy_scores_exactly_one_and_hides_no_other_source() {
    let (sandbox, paragraph) = (Sandbox::new(), prose(1, 40));
    let essay = around(2, &paragraph);
    sandbox
        .write("src/essay.txt", &essay)
        .write("src/book.txt", around(3, &paragraph))
        .write("new/essay.txt", &essay);
    let report = sandbox.report("query src new/essay.txt");
    assert_eq!(report["similarity"], 1.0);
    assert_eq!(ids(&report["sources"]), ["src/essay.txt", "src/book.txt"]);
    assert_eq!(report["sources"][0]["kernel"], 1.0);
    assert_eq!(report["sources"][1]["similarity"], 0.2);
}

#[test]
fn a_paragraph_that_500_share_is_reported_once() {
    let (sandbox, paragraph) = (Sandbox::new(), prose(1, 20));
    let records = (100..600)
        .map(|seed| format!("{}\n", json!({"id": seed, "text": around(seed, &paragraph)})));
    sandbox
        .write("all.jsonl", records.collect::<String>())
        .write("essay.txt", around(2, &paragraph));
    sandbox.ok("build all.jsonl -o a.plx");
    let report = sandbox.report("query a.plx essay.txt");
    let [passage] = passages(&report)[..] else { panic!("{report}") };
    assert_eq!(passage["also_in_count"], 499);
    assert_eq!(items(&passage["also_in"]).len(), 20);
}

#[test]
fn a_declaration_in_every_thesis_changes_no_other_finding() {
    let (sandbox, declaration) = (Sandbox::new(), prose(1, 70));
    let thesis = |seed| format!("{}\n{declaration}\n{}", prose(seed, 30), prose(seed + 500, 1500));
    for seed in 100..200 {
        sandbox.write(&format!("src/{seed}.txt"), thesis(seed));
    }
    let source = prose(650, 1500);
    let words = source.split_whitespace().skip(900).take(150).enumerate();
    let edited: Vec<_> = words.map(|(at, word)| if at % 5 == 4 { "other" } else { word }).collect();
    sandbox.write("essay.txt", format!("{}\n{}", thesis(2), around(3, &edited.join(" "))));

    let report = sandbox.report("query src essay.txt");
    let [copy, common] = items(&report["sources"]) else { panic!("{report}") };
    assert_eq!(common["passages"][0]["also_in_count"], 99);
    assert_eq!(common["passages"][0]["matched_words"], 70);
    assert_eq!(copy["id"], "src/150.txt");
    assert!(copy["passages"][0]["matched_words"].as_u64() > Some(110), "{copy}");
    for source in [copy, common] {
        let alone =
            sandbox.report(&format!("compare essay.txt {}", source["id"].as_str().unwrap()));
        assert_eq!(source["kernel"], alone["sources"][0]["kernel"]);
    }
}

#[test]
fn a_long_document_has_the_same_report_alone_and_in_a_batch() {
    let (sandbox, common) = (Sandbox::new(), prose(1, 40));
    let mut essay = String::new();
    for seed in 100..180 {
        sandbox.write(&format!("src/{seed}.txt"), format!("{}\n{common}", prose(seed, 30)));
        essay += &format!("{}\n{}\n", prose(seed, 30), prose(seed + 100, 70));
    }
    sandbox.write("essay.txt", essay + &common).write("other.txt", prose(2, 50));
    let alone = sandbox.report("query src essay.txt --threads 3");
    assert_eq!(passages(&alone).len(), 81);
    assert_eq!(alone, sandbox.reports("query src essay.txt other.txt")[0]);
}

#[test]
fn an_edited_copy_is_found_however_many_sources_tie_for_it() {
    let paragraph = prose(1, 60);
    let words = paragraph.split_whitespace().enumerate();
    let edited: Vec<_> =
        words.map(|(at, word)| if at % 6 == 5 { "changed" } else { word }).collect();
    for sources in [30, 300] {
        let sandbox = Sandbox::new();
        let records = (0..sources).map(|id| format!("{}\n", json!({"id": id, "text": paragraph})));
        sandbox.write("src/all.jsonl", records.collect::<String>());
        let report =
            sandbox.write("essay.txt", around(2, &edited.join(" "))).report("query src essay.txt");
        assert!(report["similarity"].as_f64() > Some(0.2), "{report}");
    }
}

#[test]
fn equally_good_sources_are_equal_and_a_worse_one_is_not() {
    let (sandbox, paragraph) = (Sandbox::new(), prose(1, 90));
    let words: Vec<_> = paragraph
        .split_whitespace()
        .enumerate()
        .map(|(at, word)| if at % 9 == 4 { "changed" } else { word })
        .collect();
    sandbox
        .write("src/a.txt", words.join(" "))
        .write("src/b.txt", &paragraph)
        .write("src/c.txt", &paragraph);
    let report = sandbox.write("essay.txt", around(2, &paragraph)).report("query src essay.txt");
    assert_eq!(ids(&report["sources"]), ["src/b.txt"]);
    let others = &passages(&report)[0]["also_in"];
    assert_eq!(ids(others), ["src/c.txt", "src/a.txt"]);
    assert_eq!([&others[0]["equal"], &others[1]["equal"]], [true, false]);
}

#[test]
fn an_essay_from_200_sources_names_them_all() {
    let sandbox = Sandbox::new();
    let pieces: Vec<_> = (0..200).map(|seed| prose(seed, 20)).collect();
    for (number, piece) in pieces.iter().enumerate() {
        sandbox.write(&format!("src/{number}.txt"), around(1000 + number as u64, piece));
    }
    let report = sandbox.write("essay.txt", pieces.join(" ")).report("query src essay.txt");
    assert_eq!(items(&report["sources"]).len(), 200);
    assert_eq!(report["similarity"], 1.0);
}

/// Each document has one run from one source. All texts draw on few words, so n-grams are common.
#[test]
fn a_run_of_the_shortest_length_is_always_found_through_an_index() {
    let mut random = fastrand::Rng::with_seed(7);
    let short = ["a", "b", "c", "d", "e", "f", "g"];
    let mixed = ["of", "the", "a", "river", "and", "mountain", "under", "in", "weather", "is"];
    let han = ["山", "水", "天", "人", "大", "日", "月", "风"];
    for (vocabulary, space, min_words, run) in [
        (&short[..], " ", 20, 20),
        (&mixed, " ", 20, 20),
        (&mixed[3..7], " ", 12, 12),
        (&han, "", 20, 40),
    ] {
        let sandbox = Sandbox::new();
        let mut words =
            |count| (0..count).map(|_| *random.choice(vocabulary).unwrap()).collect::<Vec<_>>();
        let mut expected = Vec::new();
        for number in 0..40 {
            let (source, before) = (words(300), prose(number as u64, number % 3 * 30));
            let start = [0, 300 - run, 7 * number % 250][number / 3 % 3];
            let copied = source[start..start + run].join(space);
            sandbox.write(&format!("src/{number:02}.txt"), source.join(space));
            sandbox.write(
                &format!("new/{number:02}.txt"),
                format!("{before} {copied} {}", prose(99, number % 2 * 30)),
            );
            expected.push(
                before.chars().count() as u64 + 1
                    ..(before.chars().count() + 1 + copied.chars().count()) as u64,
            );
        }
        for (report, run) in
            sandbox.reports(&format!("query src new --min-words {min_words}")).iter().zip(expected)
        {
            let covers = |passage: &&serde_json::Value| {
                let [offset, length] =
                    ["offset", "length"].map(|field| passage[field].as_u64().unwrap());
                offset <= run.start && run.end <= offset + length
            };
            assert!(passages(report).iter().any(covers), "{vocabulary:?}: {report}");
        }
    }
}

#[test]
fn offsets_and_lines_refer_to_the_original_text() {
    let mut random = fastrand::Rng::with_seed(8);
    let letters = |text: &str| {
        text.chars().filter(char::is_ascii_alphabetic).collect::<String>().to_lowercase()
    };
    for round in 0..8 {
        let mut dress = |text: String| -> String {
            let gaps = [" ", " ", " ", "\r\n", "\n", " — ", " 😀 ", "\u{a0}", " «", "… "];
            text.split_whitespace()
                .flat_map(|word| [word, *random.choice(&gaps).unwrap()])
                .collect()
        };
        let copied = prose(round, 70);
        let source = dress(format!(
            "Ünïcödé 語 {} {copied} {}",
            prose(100 + round, 1500 * round as usize),
            prose(200, 50)
        ));
        let essay = dress(format!("Привет {} {copied}", prose(300 + round, 90)));
        let utf16: Vec<_> =
            format!("\u{feff}{essay}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let sandbox = Sandbox::new();
        sandbox.write("src/source.txt", format!("\u{feff}{source}"));
        sandbox.write(
            "essay.txt",
            if round % 2 == 0 { utf16 } else { format!("\u{feff}{essay}").into_bytes() },
        );
        for line in ["query src essay.txt", "compare essay.txt src/source.txt"] {
            let report = sandbox.report(line);
            assert_eq!(report["length"], essay.chars().count());
            assert_eq!(report["sources"][0]["length"], source.chars().count());
            let [passage] = passages(&report)[..] else { panic!("{report}") };
            for (text, side) in [(&essay, ""), (&source, "source_")] {
                assert_eq!(letters(&excerpt(text, passage, side)), letters(&copied));
                let before =
                    text.chars().take(passage[format!("{side}offset")].as_u64().unwrap() as usize);
                assert_eq!(
                    passage[format!("{side}lines")][0],
                    before.filter(|&character| character == '\n').count() + 1
                );
            }
            for stretch in items(&passage["stretches"]) {
                assert_eq!(
                    letters(&excerpt(&essay, stretch, "")),
                    letters(&excerpt(&source, stretch, "source_"))
                );
            }
        }
    }
}

#[test]
fn encoplot_and_the_reported_kernel_equal_brute_force() {
    let mut random = fastrand::Rng::with_seed(9);
    let places = |text: &[u8]| {
        let mut places = BTreeMap::<u128, Vec<usize>>::new();
        for (position, &gram) in text.array_windows().enumerate() {
            places.entry(u128::from_le_bytes(gram)).or_default().push(position);
        }
        places
    };
    for round in 0..6 {
        let mut text = || {
            around(random.u64(..), &prose(1, 60))
                + &(0..3000 * round).map(|_| random.char('a'..='b')).collect::<String>()
        };
        let (a, b, sandbox) = (text(), text(), Sandbox::new());
        sandbox.write("a.txt", &a).write("b.txt", &b).ok("build b.txt -o b.plx --grams bytes");
        let (in_a, in_b) = (places(a.as_bytes()), places(b.as_bytes()));
        let shared: Vec<_> =
            in_a.iter().filter_map(|(gram, here)| Some((here, in_b.get(gram)?))).collect();
        let lines = shared
            .iter()
            .flat_map(|(here, there)| here.iter().zip(*there).map(|(a, b)| format!("{a} {b}\n")));
        assert_eq!(sandbox.ok("encoplot a.txt b.txt"), lines.collect::<String>());
        let kernel = sandbox.report("query b.plx a.txt")["sources"][0]["kernel"].as_f64().unwrap();
        assert!(
            (kernel - shared.len() as f64 / ((in_a.len() * in_b.len()) as f64).sqrt()).abs()
                < 1e-12
        );

        sandbox.ok("build b.txt -o words.plx");
        let [stored, loose] =
            ["query words.plx a.txt", "compare a.txt b.txt"].map(|line| sandbox.report(line));
        assert_eq!(stored["sources"][0]["kernel"], loose["sources"][0]["kernel"]);
    }
}

#[test]
fn a_short_document_is_never_zero_percent() {
    let sandbox = Sandbox::new();
    sandbox
        .write("src/a.txt", prose(1, 100))
        .write("new/empty.txt", "")
        .write("new/short.txt", prose(1, 7))
        .write("sentence.txt", prose(1, 19));
    for report in sandbox.reports("query src new") {
        assert_eq!(report["status"], "too_short");
        assert!(
            report["similarity"].is_null()
                && report["reason"].is_string()
                && report["sources"] == json!([])
        );
    }
    assert_eq!(sandbox.report("query src sentence.txt")["similarity"], 1.0);
    assert_eq!(sandbox.report("query src sentence.txt --min-words 10")["similarity"], 1.0);
    assert_eq!(sandbox.report("query src sentence.txt --min-words 20")["status"], "too_short");
}

#[test]
fn the_exit_status_tells_what_happened() {
    let (sandbox, paragraph) = (Sandbox::new(), prose(1, 40));
    sandbox
        .write("src/a.txt", &paragraph)
        .write("essay.txt", around(2, &paragraph))
        .write("broken.docx", [0, 1, 2]);
    let status = |line| sandbox.run(line).status.unwrap();
    assert_eq!(status("query src essay.txt --fail-at 20"), 1);
    assert_eq!(status("query src essay.txt --fail-at 20.1%"), 0);
    assert_eq!(status("query src essay.txt --fail-at 101"), 2);
    assert_eq!(status("query src missing.txt"), 2);
    assert_eq!(status("compare essay.txt broken.docx"), 3);
    let run = sandbox.run("query src broken.docx essay.txt --format json");
    let reports = json_lines(&run.stdout);
    assert!(run.status == Some(3) && run.stderr.contains("broken.docx"));
    assert_eq!([&reports[0]["status"], &reports[1]["status"]], ["unreadable", "checked"]);
}

#[test]
fn listed_pairs_come_in_their_order_whatever_the_line_ends() {
    let sandbox = Sandbox::new();
    sandbox.write("susp/a.txt", prose(1, 50)).write("susp/b c.txt", prose(2, 50));
    sandbox.write("src/x.txt", prose(1, 50)).write("src/y.txt", prose(2, 50));
    sandbox.write("pairs", "\u{feff}b c.txt\ty.txt\r\n\r\na.txt  y.txt\ra.txt x.txt");
    let reports = sandbox.reports("compare --pairs pairs susp src");
    assert_eq!(
        reports.iter().map(|report| &report["similarity"]).collect::<Vec<_>>(),
        [1.0, 0.0, 1.0]
    );
    assert!(
        sandbox
            .write("pairs", "a.txt x.txt\na.txt\n")
            .error("compare --pairs pairs susp src")
            .contains("line 2")
    );
}

#[test]
fn cross_gives_each_pair_once_and_clusters() {
    let (sandbox, first, second) = (Sandbox::new(), prose(1, 40), prose(2, 40));
    for (seed, (name, shared)) in (10..).zip([
        ("a", &*first),
        ("b", &second),
        ("c", &first),
        ("d", ""),
        ("e", &first),
        ("f", &second),
    ]) {
        sandbox.write(&format!("class/{name}"), around(seed, shared));
    }
    let reports = sandbox.reports("cross class");
    let pairs = reports.iter().flat_map(|report| {
        ids(&report["sources"])
            .into_iter()
            .map(|id| format!("{} {id}", report["document"].as_str().unwrap()))
    });
    assert_eq!(
        pairs.map(|pair| pair.replace("class/", "")).collect::<Vec<_>>(),
        ["a c", "a e", "b f", "c e"]
    );
    let clusters: Vec<_> = reports.iter().map(|report| report["cluster"].as_u64()).collect();
    assert_eq!(clusters, [Some(1), Some(2), Some(1), None, Some(1), Some(2)]);
    assert_eq!(
        (&reports[4]["similarity"], &reports[4]["listed_under"]),
        (&json!(0.2), &json!(["class/a", "class/c"]))
    );
}

#[test]
fn cross_shows_the_excerpts_that_compare_does() {
    let (sandbox, first, second) = (Sandbox::new(), prose(1, 40), prose(2, 40));
    sandbox.write("class/a", format!("{first} {} {second}", prose(3, 400)));
    sandbox.write("class/b", format!("Ünïcödé 語. {second} {} {first}", prose(4, 900)));
    let excerpts = |line: &str| -> Vec<String> {
        let rows = sandbox.ok(&format!("{line} --format csv"));
        let last_cells = rows.lines().filter(|row| row.contains("verbatim"));
        last_cells.map(|row| row.rsplit(",\"").next().unwrap().to_owned()).collect()
    };
    assert_eq!(excerpts("cross class").len(), 2);
    assert_eq!(excerpts("cross class"), excerpts("compare class/a class/b"));
}

#[test]
fn among_adds_the_batch_to_the_sources() {
    let (sandbox, old, new) = (Sandbox::new(), prose(1, 40), prose(2, 40));
    sandbox
        .write("old/a.txt", &old)
        .write("a.txt", around(3, &new))
        .write("b.txt", format!("{old} {new}"));
    sandbox.ok("build old/a.txt -o old.plx");
    assert_eq!(ids(&sandbox.reports("query old.plx a.txt b.txt")[1]["sources"]), ["a.txt"]);
    let reports = sandbox.reports("query old.plx a.txt b.txt --among");
    assert_eq!(ids(&reports[0]["sources"]), ["b.txt"]);
    assert_eq!(
        HashSet::<&str>::from_iter(ids(&reports[1]["sources"])),
        HashSet::from(["a.txt", "a.txt (batch)"])
    );
    let twins = sandbox.write("late/b.txt", prose(5, 40)).write("b.txt", prose(5, 40));
    let reports = twins.reports("query old.plx b.txt late/b.txt --among");
    assert_eq!(ids(&reports[0]["sources"]), ["b.txt (2)"]);
}

#[test]
fn completions_and_the_man_page_know_the_flags() {
    let sandbox = Sandbox::new();
    for line in ["completions bash", "completions zsh", "completions fish", "man"] {
        assert!(sandbox.ok(line).replace('\\', "").contains("exclude-quotes"), "{line}");
    }
}
