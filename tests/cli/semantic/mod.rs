//! `--semantic`, with a generated model. Only `real_model` needs the network, and it is ignored.
#![cfg(feature = "semantic")]

mod golden;
mod models;
mod real_model;
mod searching;
mod tiny_model;

use self::tiny_model::{Wording, generate_text, write_model};
use crate::support::Sandbox;

const SOURCE_COUNT: u64 = 6;

/// The passage that source `number` has between its two other paragraphs.
fn generate_passage(number: u64, wording: Wording) -> String {
    generate_text(number, 6, wording)
}

fn surround_passage(passage: &str, seed: u64) -> String {
    let [before, after] = [1000, 2000].map(|base| generate_text(base + seed, 5, Wording::Original));
    format!("{before}\n\n{passage}\n\n{after}\n")
}

/// A sandbox with `model/`, `sources/`, and `essay.txt`, which has a paraphrase of source 1 and a
/// translation of source 2.
fn create_sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    write_model(&sandbox.path("model"), 1);
    for number in 0..SOURCE_COUNT {
        let text = surround_passage(&generate_passage(number, Wording::Original), number);
        sandbox.write(&format!("sources/{number}.txt"), text);
    }
    let parts = [(1, Wording::Paraphrase), (2, Wording::Translation)].map(|(number, wording)| {
        surround_passage(&generate_passage(number, wording), 100 + number)
    });
    sandbox.write("essay.txt", parts.concat());
    sandbox
}
