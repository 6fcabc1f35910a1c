//! `format-spec/golden/v2-semantic.plx`, an index with embeddings.
//!
//! Its bytes are not compared with a new build's, since processors round signatures differently.
//! With `WRITE_GOLDEN=1` in the environment, the test regenerates it.

use std::fs;
use std::path::Path;

use super::create_sandbox;
use super::tiny_model::write_model;
use crate::support::{Sandbox, ids};

/// The golden file records this name, which should not be a random one.
const GOLDEN_MODEL_DIRECTORY: &str = "/tmp/tiny-model";

fn build_index(sandbox: &Sandbox, name: &str, model: &str) {
    sandbox.write("added.txt", "One more document.");
    sandbox.ok(&format!("build sources -o {name} --semantic --model {model}"));
    sandbox.ok(&format!("add {name} added.txt"));
}

#[test]
fn the_golden_file_answers_like_a_new_index() {
    let sandbox = create_sandbox();
    let golden_path =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("format-spec/golden/v2-semantic.plx");
    if std::env::var_os("WRITE_GOLDEN").is_some() {
        write_model(Path::new(GOLDEN_MODEL_DIRECTORY), 1);
        build_index(&sandbox, "golden.plx", GOLDEN_MODEL_DIRECTORY);
        fs::remove_dir_all(GOLDEN_MODEL_DIRECTORY).unwrap();
        fs::copy(sandbox.path("golden.plx"), &golden_path).unwrap();
    }
    sandbox.write("golden.plx", fs::read(golden_path).unwrap());
    build_index(&sandbox, "new.plx", "model");
    assert!(sandbox.ok("info golden.plx").contains("segments        2\n"));
    assert_eq!(
        sandbox.ok("verify golden.plx").replace("golden", "new"),
        sandbox.ok("verify new.plx")
    );
    let [golden, new] = ["golden", "new"]
        .map(|name| sandbox.report(&format!("query {name}.plx essay.txt --model model")));
    assert_eq!(ids(&golden["sources"]).len(), 2);
    assert_eq!(golden["sources"], new["sources"]);
}
