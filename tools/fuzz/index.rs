//! Any bytes as an index, with their checksums made valid. `tools/fuzz/run` starts it.

#![no_main]

#[path = "../../tests/heap/exercise.rs"]
mod exercise;
#[path = "../../tests/cli/sections.rs"]
mod sections;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let folder = std::env::temp_dir().join(format!("plagindex-fuzz-{}", std::process::id()));
    std::fs::create_dir_all(&folder).unwrap();
    exercise::exercise(file, &folder);
    std::fs::remove_dir_all(&folder).unwrap();
});
