//! `rank`, against the definitions in the ENCOPLOT paper's Table 1.

use std::collections::{BTreeMap, HashMap};

use plagindex::Grams;
use plagindex::stages::{Words, key};

use crate::support::{Sandbox, json_lines, prose};

/// Two words of 16 letters whose n-grams have one key.
fn collision() -> (String, String) {
    let (mut random, mut seen) = (fastrand::Rng::with_seed(1), HashMap::new());
    loop {
        let word: String = (0..16).map(|_| random.lowercase()).collect();
        let gram = u128::from_le_bytes(word.as_bytes().try_into().unwrap());
        if let Some(other) = seen.insert(key(gram), word.clone()) {
            return (other, word);
        }
    }
}

/// Documents in `d` and sources in `s`, with repeats, a copy, a collision and one without n-grams.
fn corpus() -> (Sandbox, BTreeMap<String, String>) {
    let (one, other) = collision();
    let [a, b, c] = [1, 2, 3].map(|seed| prose(seed, 60));
    let echo = "la ".repeat(900);
    let texts = [
        ("d/1.txt", format!("{a} {b} {a} {one} {echo}")),
        ("d/2.txt", format!("{c} {other} Ünïcödé 日本語のテキストです {one} {other}")),
        ("d/3.txt", "Too short.".to_owned()),
        ("s/copy.txt", format!("{a} {b} {a} {one} {echo}")),
        ("s/near.txt", format!("{a} {b} {a} {other} {echo}")),
        ("s/mixed.txt", format!("{b} {b} {b} {c} {one} {one} {other} 日本語のテキストです")),
        ("s/only.txt", other.clone()),
        ("s/short.txt", "Short too.".to_owned()),
    ];
    let sandbox = Sandbox::new();
    texts.iter().for_each(|(name, text)| _ = sandbox.write(name, text));
    (sandbox, texts.into_iter().map(|(name, text)| (name.to_owned(), text)).collect())
}

/// Both texts' values for each n-gram that either has.
fn vectors(texts: [&str; 2], grams: Grams, embedding: &str) -> Vec<[f64; 2]> {
    let (mut counts, mut totals) = (BTreeMap::<u128, [f64; 2]>::new(), [0.0f64; 2]);
    for (side, text) in texts.into_iter().enumerate() {
        let mut add = |gram| {
            counts.entry(gram).or_default()[side] += 1.0;
            totals[side] += 1.0;
        };
        match grams {
            Grams::Words => Words::new(text).for_each_anchor(|_, gram| add(gram)),
            Grams::Bytes => {
                text.as_bytes().array_windows().for_each(|&bytes| add(u128::from_le_bytes(bytes)))
            }
        }
    }
    let embed = |count: f64, side: usize| match embedding {
        "presence" => count.min(1.0),
        "count" => count,
        _ => count / totals[side].max(1.0),
    };
    counts.values().map(|&[x, y]| [embed(x, 0), embed(y, 1)]).collect()
}

const KERNELS: [&str; 8] = [
    "linear",
    "linear --unnormalised",
    "rbf --sigma 20",
    "rbf --sigma 0.5",
    "minkowski",
    "minkowski --order 1.5",
    "minkowski --order 9",
    "canberra",
];

fn by_definition(kernel: &str, vectors: &[[f64; 2]]) -> f64 {
    let sum =
        |term: &dyn Fn(f64, f64) -> f64| vectors.iter().map(|&[x, y]| term(x, y)).sum::<f64>();
    let number = kernel.rsplit(' ').next().unwrap().parse().unwrap_or(2.0f64);
    match kernel.split(' ').next().unwrap() {
        "linear" if kernel.ends_with("unnormalised") => sum(&|x, y| x * y),
        "linear" => {
            sum(&|x, y| x * y) / (sum(&|x, _| x * x) * sum(&|_, y| y * y)).sqrt().max(1e-99)
        }
        "rbf" => (-sum(&|x, y| (x - y).powi(2)) / (2.0 * number * number)).exp(),
        "minkowski" => sum(&|x, y| (x - y).abs().powf(number)).powf(1.0 / number),
        _ => sum(&|x, y| (x - y).abs() / (x + y)),
    }
}

fn cells(csv: &str) -> Vec<(&str, &str, f64)> {
    let rows = csv.strip_prefix("document,source,value\n").unwrap().lines();
    rows.map(|row| {
        let cells: Vec<_> = row.split(',').map(|cell| cell.trim_matches('"')).collect();
        assert_eq!(cells[2].split_once('.').unwrap().1.len(), 6);
        assert!(!cells[2].starts_with('-'));
        (cells[0], cells[1], cells[2].parse().unwrap())
    })
    .collect()
}

#[test]
fn every_kernel_and_embedding_equals_brute_force() {
    let (sandbox, texts) = corpus();
    for grams in [Grams::Bytes, Grams::Words] {
        sandbox.ok(&format!("build s -o s.plx --force --grams {}", grams.name()));
        for embedding in ["presence", "count", "frequency"] {
            for kernel in KERNELS {
                let line = format!("rank s.plx d --embedding {embedding} --kernel {kernel}");
                let csv = sandbox.ok(&line);
                assert_eq!(cells(&csv).len(), 3 * 5);
                for (document, source, value) in cells(&csv) {
                    let vectors = vectors([&texts[document], &texts[source]], grams, embedding);
                    let expected = by_definition(kernel, &vectors);
                    assert!(
                        (value - expected).abs() < 0.51e-6,
                        "{line}, {grams:?}: {document} and {source} have {value}, not {expected}"
                    );
                }
            }
        }
    }
}

#[test]
fn the_most_alike_come_first_and_ties_go_by_id() {
    let (sandbox, _) = corpus();
    let pairs = |line: &str| -> Vec<_> {
        cells(&sandbox.ok(line))
            .iter()
            .map(|(a, b, _)| format!("{a} {b}").replace(".txt", ""))
            .collect()
    };
    assert_eq!(pairs("rank s d/1.txt --top 2"), ["1 s/copy", "1 s/near"]);
    assert_eq!(pairs("rank s d/1.txt --top 2 --kernel canberra"), ["1 s/copy", "1 s/near"]);
    assert_eq!(pairs("rank s d/3.txt --top 2"), ["3 s/copy", "3 s/mixed"]);
    assert_eq!(
        pairs("rank s d/3.txt d/2.txt d/1.txt --top 1 --per source"),
        ["1 s/copy", "2 s/mixed", "1 s/near", "2 s/only", "1 s/short"]
    );
}

#[test]
fn values_do_not_depend_on_threads_or_files() {
    let (sandbox, _) = corpus();
    let [first, second] = ["s/near.txt s/short.txt", "s/only.txt s/copy.txt s/mixed.txt"];
    sandbox.ok(&format!("build {first} {second} -o all.plx --grams bytes"));
    sandbox.ok(&format!("build {first} -o a.plx --grams bytes"));
    sandbox.ok(&format!("build {second} s/near.txt -o b.plx --grams bytes"));
    let flags = "--embedding frequency --kernel canberra --per source";
    assert_eq!(
        sandbox.ok(&format!("rank all.plx d {flags} --threads 1")),
        sandbox.ok(&format!("rank b.plx d --index a.plx {flags} --threads 3"))
    );
}

#[test]
fn json_has_the_same_cells_and_outputs_replace_only_their_own_kind() {
    let (sandbox, _) = corpus();
    let csv = sandbox.ok("rank s d");
    for _ in 0..2 {
        sandbox.ok("rank s d -o m.csv");
        sandbox.ok("rank s d -o m.json --format json");
    }
    assert_eq!(sandbox.read("m.csv"), csv.as_bytes());
    let expected = cells(&csv).into_iter().map(|(document, source, value)| {
        serde_json::json!({"document": document, "source": source, "value": value})
    });
    assert!(expected.eq(json_lines(&String::from_utf8(sandbox.read("m.json")).unwrap())));
    for output in ["d/1.txt", "s/copy.txt", "m.json"] {
        assert!(sandbox.error(&format!("rank s d -o {output}")).contains("not overwritten"));
    }
}

#[test]
fn bad_settings_and_unreadable_documents_are_named() {
    let (sandbox, _) = corpus();
    for (flags, named) in [
        ("--kernel rbf --sigma 0", "--sigma"),
        ("--kernel minkowski --order nan", "--order"),
        ("--sigma 2", "--kernel rbf"),
        ("--top 0", "--top"),
    ] {
        assert!(sandbox.error(&format!("rank s d {flags}")).contains(named));
    }
    let run = sandbox.write("d/broken.txt", [0, 159, 146, 150, 0, 1]).run("rank s d");
    assert_eq!((run.status, cells(&run.stdout).len()), (Some(3), 3 * 5));
    assert!(run.stderr.contains("broken.txt"));
}
