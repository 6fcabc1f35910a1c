//! `--method encoplot` and `--method fastdocode`.

use serde_json::Value;

use crate::support::{Sandbox, excerpt, ids, items, passages, prose};

const METHODS: [&str; 2] = ["encoplot", "fastdocode"];

/// Every seventh word is replaced.
fn edited(text: &str) -> String {
    let edit = |(at, word)| if at % 7 == 6 { "änderung" } else { word };
    text.split(' ').enumerate().map(edit).collect::<Vec<_>>().join(" ")
}

/// An essay with a quoted copy from `s/a.txt` and an edited one from `s/b.txt`, and those two.
fn corpus() -> (Sandbox, String, [String; 2]) {
    let (sandbox, copies) = (Sandbox::new(), [prose(1, 300), edited(&prose(2, 400))]);
    let essay = format!(
        "Ünïcödé. {} “{}” {} {} {}",
        prose(3, 500),
        copies[0],
        prose(4, 500),
        copies[1],
        prose(5, 300)
    );
    sandbox
        .write("essay.txt", &essay)
        .write("s/a.txt", format!("日本語 {}\n{}\n{}", prose(6, 400), prose(1, 300), prose(7, 400)))
        .write("s/b.txt", format!("{}\n{}\n{}", prose(8, 900), prose(2, 400), prose(9, 100)))
        .write("s/c.txt", prose(10, 2000));
    (sandbox, essay, copies)
}

fn source<'a>(report: &'a Value, id: &str) -> &'a Value {
    items(&report["sources"]).iter().find(|source| source["id"] == id).unwrap()
}

#[test]
fn copies_are_found_with_their_offsets_stretches_and_kernel() {
    let (sandbox, essay, copies) = corpus();
    for (method, grams) in METHODS.into_iter().zip(["bytes", "words"]) {
        sandbox.ok(&format!("build s -o s.plx --force --grams {grams}"));
        let report = sandbox.report(&format!("query s.plx essay.txt --method {method}"));
        assert_eq!(report, sandbox.report(&format!("query s essay.txt --method {method}")));
        assert_eq!(ids(&report["sources"]), ["s/b.txt", "s/a.txt"], "{method}");
        let similarity = report["similarity"].as_f64().unwrap();
        assert!((0.30..0.33).contains(&similarity), "{method}: {similarity}");
        let kernels = sandbox.reports("rank s.plx essay.txt");
        for (id, copy) in ["s/a.txt", "s/b.txt"].into_iter().zip(&copies) {
            let found = source(&report, id);
            let [passage] = items(&found["passages"]) else { panic!("{method}: {found}") };
            let start = essay[..essay.find(copy).unwrap()].chars().count() as i64;
            let number = |field: &str| passage[field].as_i64().unwrap();
            assert!((number("offset") - start).abs() < 150, "{method}: {passage}");
            assert!((number("length") - copy.chars().count() as i64).abs() < 250, "{method}");
            let text = String::from_utf8(sandbox.read(id)).unwrap();
            for stretch in items(&passage["stretches"]) {
                let letters = |text: String| text.to_lowercase().replace([' ', '.', '\n'], "");
                let here = letters(excerpt(&essay, stretch, ""));
                assert_eq!(here, letters(excerpt(&text, stretch, "source_")));
            }
            let ranked = kernels.iter().find(|cell| cell["source"] == id).unwrap();
            let kernel = found["kernel"].as_f64().unwrap();
            assert!((kernel - ranked["value"].as_f64().unwrap()).abs() < 1e-6);

            let compared = sandbox.report(&format!("compare essay.txt {id} --method {method}"));
            assert_eq!(compared["sources"][0]["passages"], found["passages"]);
            assert_eq!(compared["sources"][0]["kernel"], found["kernel"]);
        }
        assert_eq!(source(&report, "s/b.txt")["passages"][0]["kind"], "edited");
    }
}

#[test]
fn a_whole_copy_is_verbatim_and_repetitive_text_ends() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", prose(1, 500)).write("b.txt", prose(1, 60).repeat(500));
    for method in METHODS {
        for name in ["a.txt", "b.txt"] {
            let report = sandbox.report(&format!("compare {name} {name} --method {method}"));
            assert_eq!(report["similarity"], 1.0, "{method} {name}");
            assert_eq!(passages(&report)[0]["kind"], "verbatim", "{method} {name}");
        }
    }
}

#[test]
fn exclusions_and_own_entries_work_as_with_the_default() {
    let (sandbox, ..) = corpus();
    for method in METHODS {
        let query = |flags| sandbox.report(&format!("query s essay.txt --method {method} {flags}"));
        let excluded = query("--exclude-source */b.txt");
        assert_eq!(source(&excluded, "s/b.txt")["passages"][0]["excluded"], "source");
        assert!(
            excluded["similarity"].as_f64() < excluded["similarity_without_exclusions"].as_f64()
        );
        let own = query("--self s/a.txt");
        assert_eq!(ids(&own["sources"]), ["s/b.txt"]);
        assert_eq!(own["set_aside"][0], "s/a.txt");
        assert!(passages(&query("--min-words 600")).is_empty());
    }
}

#[test]
fn cross_and_listed_pairs_use_the_method_on_any_number_of_threads() {
    let (sandbox, essay, _) = corpus();
    sandbox.write("s/0.txt", essay).write("s/short.txt", "Few words.");
    sandbox.write("pairs", "0.txt a.txt\n0.txt c.txt\n");
    for method in METHODS {
        let cross = sandbox.reports(&format!("cross s --method {method} --threads 1"));
        assert_eq!(cross, sandbox.reports(&format!("cross s --method {method} --threads 3")));
        assert_eq!(ids(&cross[0]["sources"]), ["s/b.txt", "s/a.txt"]);
        assert_eq!(cross[4]["status"], "too_short");
        let listed = sandbox.reports(&format!("compare --pairs pairs s s --method {method}"));
        assert_eq!(listed[0]["sources"][0]["passages"], cross[0]["sources"][1]["passages"]);
        assert!(passages(&listed[1]).is_empty());
    }
}

#[test]
fn encoplot_examines_the_best_documents_for_each_source() {
    let sandbox = Sandbox::new();
    sandbox.write("s/a.txt", prose(1, 200));
    for number in 0..53 {
        sandbox.write(
            &format!("d/{number:02}.txt"),
            prose(1, 200) + " " + &prose(2, 600 - 10 * number),
        );
    }
    let unmatched = |flags| -> Vec<_> {
        let reports = sandbox.reports(&format!("query s d --method encoplot {flags}"));
        (0..53).filter(|&at| passages(&reports[at]).is_empty()).collect()
    };
    assert_eq!(unmatched(""), [0, 1]);
    assert_eq!(unmatched("--set top=52"), [0]);
}

#[test]
fn each_check_of_encoplot_can_reject_a_passage() {
    let sandbox = Sandbox::new();
    let (first, second) = (prose(1, 70), prose(2, 150));
    sandbox
        .write("source.txt", format!("{first} {second}"))
        .write("short.txt", &first[..255])
        .write("enough.txt", &first[..256])
        .write("apart.txt", format!("{first} {} {second}", prose(3, 200)))
        .write("padded.txt", format!("{first} {} {second}", prose(3, 20)))
        .write("edited.txt", edited(&second));
    let found = |name: &str, flags: &str| -> Vec<_> {
        let report =
            sandbox.report(&format!("compare {name}.txt source.txt --method encoplot {flags}"));
        passages(&report).iter().map(|passage| passage["source_length"].as_u64().unwrap()).collect()
    };
    assert!(found("short", "").is_empty());
    assert_eq!(found("enough", ""), [256]);
    let whole = (first.len() + 1 + second.len()) as u64;
    assert_eq!(found("apart", ""), [(". ".len() + second.len()) as u64], "only the compact core");
    assert!(found("apart", "--set min_core_share=0.9").is_empty());
    assert_eq!(found("padded", "--seed 7"), [whole]);
    assert!(found("padded", "--set max_difference=0.01").is_empty());
    assert_eq!(found("edited", "").len(), 1);
    assert!(found("edited", "--set keep_contiguity=0.99").is_empty());
}

#[test]
fn every_preset_of_fastdocode_finds_a_copy_and_each_test_can_reject_it() {
    let (sandbox, ..) = corpus();
    let found = |flags: &str| {
        passages(&sandbox.report(&format!("compare essay.txt s/b.txt --method fastdocode {flags}")))
            .len()
    };
    for variant in ["simvp", "simtf", "simparalell"] {
        (0..3).for_each(|row| assert_eq!(found(&format!("--preset {variant}{row}")), 1));
    }
    for setting in
        ["m=1", "theta1=400", "theta2=400", "sw=1 --set theta2=30", "tau_min=500", "pe=1"]
    {
        assert_eq!(found(&format!("--set {setting}")), 0, "{setting}");
    }
    assert_eq!(found("--set m=1 --set sort=exhaustive"), 1);
}

#[test]
fn a_wrong_index_or_setting_is_explained() {
    let (sandbox, ..) = corpus();
    sandbox.ok("build s -o s.plx");
    for (line, named) in [
        ("query s.plx essay.txt --method encoplot", "--grams bytes"),
        ("cross s.plx --method encoplot", "--grams bytes"),
        ("cross s.plx --seed 1", "--method"),
        ("cross s.plx --method fastdocode --preset simvp3", "simparalell"),
        ("cross s.plx --method fastdocode --set top=3", "theta1"),
        ("cross s.plx --method fastdocode --set k=0", "between 1 and"),
        ("cross s.plx --method fastdocode --set k=many", "\"k\""),
    ] {
        assert!(sandbox.error(line).contains(named), "{line}");
    }
}
