//! `eval`, against figures worked out on paper.

use serde_json::Value;

use crate::support::{Sandbox, prose};

/// Each feature is (source, offset on both sides, length on both sides, further attributes).
fn xml(document: &str, features: &[(&str, u32, u32, &str)]) -> String {
    let feature = |(source, offset, length, more): &(&str, u32, u32, &str)| {
        format!(
            r#"<feature this_offset="{offset}" this_length="{length}" source_reference="{source}"
                source_offset="{offset}" source_length="{length}" {more}/>"#
        )
    };
    let features: String = features.iter().map(feature).collect();
    format!(
        "\u{feff}<document reference=\"{document}\"><feature name=\"about\"/>{features}</document>"
    )
}

fn corpus() -> Sandbox {
    let sandbox = Sandbox::new();
    let (low, translated) = (r#"obfuscation="low""#, r#"translation="true" obfuscation="low""#);
    sandbox
        .write("truth/1.xml", xml("1", &[("a.txt", 0, 100, low), ("b.txt", 1000, 300, translated)]))
        .write("truth/more/2.xml", xml("2", &[("a.txt", 500, 100, r#"type="manual""#)]))
        .write("truth/3.xml", xml("3", &[]))
        .write("found/1.xml", xml("1", &[("a.txt", 0, 40, ""), ("a.txt", 20, 40, "")]))
        .write("found/2.xml", xml("2", &[("a.txt", 500, 200, ""), ("c.txt", 0, 40, "")]));
    sandbox
}

#[track_caller]
fn assert_close(score: &Value, expected: &[(&str, f64)]) {
    for (name, value) in expected {
        assert!((score[name].as_f64().unwrap() - value).abs() < 1e-12, "{name} in {score}");
    }
}

#[test]
fn macro_and_micro_averages() {
    let sandbox = corpus();
    let scores = sandbox.report("eval truth found");
    let (precision, recall) = (2.5 / 4.0, 1.6 / 3.0);
    let plagdet = 2.0 * precision * recall / (precision + recall) / 2.5f64.log2();
    assert_close(
        &scores["overall"],
        &[("precision", precision), ("recall", recall), ("granularity", 1.5), ("plagdet", plagdet)],
    );
    assert_close(
        &scores["kinds"]["low"],
        &[("precision", 1.0), ("recall", 0.6), ("granularity", 2.0)],
    );
    assert_close(&scores["kinds"]["manual"], &[("precision", 0.5), ("recall", 1.0)]);
    assert_close(&scores["kinds"]["translated"], &[("plagdet", 0.0), ("granularity", 1.0)]);
    assert_close(
        &scores["documents"],
        &[("precision", 0.75), ("recall", 0.75), ("f_measure", 0.75), ("accuracy", 7.0 / 9.0)],
    );
    let micro = sandbox.report("eval truth found --average micro");
    assert_close(&micro["overall"], &[("precision", 160.0 / 300.0), ("recall", 160.0 / 500.0)]);
    assert_close(&micro["documents"], &[("precision", 2.0 / 3.0), ("recall", 2.0 / 3.0)]);
    assert!(sandbox.ok("eval truth found").contains(" 0.6250  0.5333       1.5000 "));
}

#[test]
fn allowances_for_a_part_of_a_corpus() {
    let sandbox = corpus();
    let scores = sandbox.report("eval truth found --optional translated --labelled-pairs");
    assert_close(&scores["overall"], &[("precision", 2.5 / 3.0), ("recall", 0.8)]);
    sandbox.write("s/a.txt", "a").write("s/c.txt", "c").write("s/d.txt", "d").write("s/e.txt", "e");
    let scores = sandbox.report("eval truth found --sources s");
    assert_close(&scores["overall"], &[("recall", 0.8)]);
    assert_close(&scores["documents"], &[("pairs", 12.0), ("accuracy", 11.0 / 12.0)]);
}

#[test]
fn reads_what_query_writes() {
    let sandbox = Sandbox::new();
    let text = prose(1, 100);
    sandbox.write("s/a&b.txt", &text).write("1.txt", &text);
    sandbox.write("truth.xml", xml("1.txt", &[("a&#38;b.txt", 0, text.len() as u32, "")]));
    sandbox.ok("query s 1.txt --format pan -o found");
    assert_close(&sandbox.report("eval truth.xml found")["overall"], &[("plagdet", 1.0)]);
}

#[test]
fn a_file_that_cannot_be_scored_is_an_error_and_not_a_zero() {
    let sandbox = corpus();
    let good = xml("1", &[("a.txt", 7, 100, "")]);
    for bad in [&good[..good.len() - 11], &good.replace("\"7\"", "\"-7\""), "<a/>", "text"] {
        assert!(sandbox.write("bad/1.xml", bad).error("eval truth bad").contains("1.xml"), "{bad}");
    }
    assert!(sandbox.write("none/1.txt", "").error("eval truth none").contains("no PAN XML"));
    assert!(sandbox.error("eval truth/3.xml found").contains("no case"));
}
