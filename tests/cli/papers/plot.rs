//! `encoplot --plot`.

use crate::support::{Sandbox, prose};

fn plot(sandbox: &Sandbox, a: &str, b: &str) -> String {
    let points = sandbox.ok(&format!("encoplot {a} {b} --plot plot.svg"));
    assert_eq!(points, sandbox.ok(&format!("encoplot {a} {b}")));
    String::from_utf8(sandbox.read("plot.svg")).unwrap()
}

#[test]
fn the_score_is_high_over_the_copied_half_and_the_size_is_bounded() {
    let sandbox = Sandbox::new();
    let copied = prose(1, 30_000);
    sandbox.write("a<&.txt", copied.clone() + &"#".repeat(copied.len())).write("b.txt", copied);
    let svg = plot(&sandbox, "a<&.txt", "b.txt");
    assert!(svg.contains("byte offset in a&lt;&amp;.txt") && svg.contains("byte offset in b.txt"));
    assert!(svg.len() < 50_000);
    let line = svg.lines().find(|line| line.contains("class=\"score\"")).unwrap();
    assert!(line.contains("stroke=\"red\""));
    let points = line.rsplit('"').nth(1).unwrap().split_whitespace();
    let heights: Vec<_> = points.map(|point| point.split_once(',').unwrap().1).collect();
    assert!(heights[1..355].iter().all(|&y| y == "576.0"));
    assert!(heights[365..].iter().all(|&y| y == "720.0"));
    let dots = svg.lines().rfind(|line| line.contains("class=\"dots\"")).unwrap();
    assert!(dots.contains("M0 719.5h1") && dots.contains("M359 0.5h1"));
}

#[test]
fn a_plot_replaces_only_a_plot() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", "").write("b.txt", "Some text.").write("logo.svg", "<svg/>");
    assert_eq!(plot(&sandbox, "a.txt", "b.txt"), plot(&sandbox, "a.txt", "b.txt"));
    for output in ["a.txt", "b.txt", "logo.svg"] {
        let error = sandbox.error(&format!("encoplot a.txt b.txt --plot {output}"));
        assert!(error.contains("not overwritten"));
    }
}
