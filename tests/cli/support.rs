//! A scratch folder to run the binary in, and seeded text to fill it with.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and the folders above it.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The names in the folder, sorted.
    pub fn names(&self) -> Vec<String> {
        let name = |entry: fs::DirEntry| entry.file_name().into_string().unwrap();
        let mut names: Vec<_> = fs::read_dir(self.0.path()).unwrap().flatten().map(name).collect();
        names.sort();
        names
    }

    /// The binary, in this folder, with `line` split at spaces as its arguments.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_plagindex"));
        command.current_dir(self.0.path()).args(line.split_whitespace());
        command.env("PLAGINDEX_CACHE", self.path("cache"));
        command
    }

    pub fn run(&self, line: &str) -> Run {
        self.command(line).output().unwrap().into()
    }

    /// The standard output of a run that must exit 0.
    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        let run = self.run(line);
        assert_eq!(run.status, Some(0), "plagindex {line}: {}", run.stderr);
        run.stdout
    }

    /// The one line of a run that must exit 2.
    #[track_caller]
    pub fn error(&self, line: &str) -> String {
        let run = self.run(line);
        assert_eq!(run.status, Some(2), "plagindex {line}: {}", run.stderr);
        assert_eq!(run.stderr.lines().count(), 1, "plagindex {line}: {}", run.stderr);
        run.stderr
    }

    /// The reports of a run with `--format json` that must exit 0.
    #[track_caller]
    pub fn reports(&self, line: &str) -> Vec<Value> {
        json_lines(&self.ok(&format!("{line} --format json")))
    }

    /// The same, where there must be exactly one.
    #[track_caller]
    pub fn report(&self, line: &str) -> Value {
        let [report] = self.reports(line).try_into().expect("one report");
        report
    }
}

pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

pub fn json_lines(output: &str) -> Vec<Value> {
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn items(array: &Value) -> &[Value] {
    array.as_array().unwrap()
}

/// The `id` of each item of an array.
pub fn ids(array: &Value) -> Vec<&str> {
    items(array).iter().map(|item| item["id"].as_str().unwrap()).collect()
}

/// The passages of all of a report's sources.
pub fn passages(report: &Value) -> Vec<&Value> {
    items(&report["sources"]).iter().flat_map(|source| items(&source["passages"])).collect()
}

/// The characters of `text` at an object's `offset` and `length`, or with the `side` "source_",
/// at its `source_offset` and `source_length`.
pub fn excerpt(text: &str, range: &Value, side: &str) -> String {
    let number = |field: &str| range[format!("{side}{field}")].as_u64().unwrap() as usize;
    text.chars().skip(number("offset")).take(number("length")).collect()
}

/// Sentences of made-up words, as frequent and as long as real ones. Seeds share their vocabulary.
pub fn prose(seed: u64, words: usize) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut text = String::new();
    for index in 0..words {
        let rank = 30_000f64.powf(random.f64()) as u64;
        let mut letters = fastrand::Rng::with_seed(rank);
        let mut word: String =
            (0..2 + rank.ilog(6) + letters.u32(..3)).map(|_| letters.lowercase()).collect();
        if text.is_empty() || text.ends_with(". ") || text.ends_with(".\n") {
            word[..1].make_ascii_uppercase();
        }
        text += &word;
        if index + 1 == words || random.u32(..15) == 0 {
            text.push('.');
        }
        if index + 1 < words {
            text.push(if index % 12 == 11 { '\n' } else { ' ' });
        }
    }
    text
}

/// `text` with each word replaced with the given `probability`.
pub fn replace_words(text: &str, probability: f64, rng: &mut fastrand::Rng) -> String {
    let replace = |word: &str| match rng.f64() < probability {
        true => (0..7).map(|_| rng.lowercase()).collect(),
        false => word.to_owned(),
    };
    text.split_whitespace().map(replace).collect::<Vec<_>>().join(" ")
}

/// The similarity of `report`, which was checked.
#[track_caller]
pub fn get_similarity(report: &Value) -> f64 {
    report["similarity"].as_f64().unwrap_or_else(|| panic!("{report}"))
}

/// The exclusion reason of each passage of `report`, or "" for one that counts, in sorted order.
pub fn list_reasons(report: &Value) -> Vec<&str> {
    let reasons = passages(report).into_iter().map(|it| it["excluded"].as_str().unwrap_or(""));
    let mut reasons: Vec<_> = reasons.collect();
    reasons.sort_unstable();
    reasons
}

/// One sentence of `word_count` words, on one line.
pub fn generate_sentence(seed: u64, word_count: usize) -> String {
    let words = prose(seed, word_count).replace('.', "").replace('\n', " ").to_lowercase();
    format!("{}{}.", words[..1].to_uppercase(), &words[1..])
}
