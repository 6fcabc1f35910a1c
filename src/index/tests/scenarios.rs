//! Each way of changing an index, with the file that it starts from.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::{BuildOptions, Changes, Grams, Index, Progress, Result, UpdateOptions};

type Change = dyn Fn(&Path) -> Result<Changes>;

pub struct Scenario {
    pub name: &'static str,
    pub before: Option<Vec<u8>>,
    pub change: Box<Change>,
    /// How many segments the change leaves, which shows that it went the way that its name says.
    pub segments: u64,
}

pub fn all() -> Vec<Scenario> {
    let stage = Stage::new(None);
    let read = |outcome: Result<Changes>| outcome.map(|_| stage.read()).unwrap();
    let one = read(crate::build(&stage.path, documents(0..40, 100), &BuildOptions::default()));
    let two = read(add(&stage.path, 40..43));
    let with_tail = one.clone().map(|file| [file, vec![0xAA; 9000]].concat());
    let scenario = |name, before: &Option<_>, segments, change| Scenario {
        name,
        before: before.clone(),
        change,
        segments,
    };
    let format_1 = Some(include_bytes!("../../../format-spec/golden/v1-structured.plx").to_vec());
    let input = two.clone();
    let force = || BuildOptions { force: true, ..BuildOptions::default() };
    let replace = UpdateOptions { replace: true, ..UpdateOptions::default() };
    vec![
        scenario(
            "build",
            &None,
            1,
            Box::new(move |path| crate::build(path, documents(0..5, 100), &force())),
        ),
        scenario(
            "build that spills",
            &one,
            1,
            Box::new(move |path| {
                crate::build(
                    path,
                    documents(0..8, 2000),
                    &BuildOptions { grams: Grams::Bytes, ..force() },
                )
            }),
        ),
        scenario("add a segment", &one, 2, Box::new(|path| add(path, 40..43))),
        scenario("add to a segment", &two, 2, Box::new(|path| add(path, 43..44))),
        scenario("add after a killed add", &with_tail, 2, Box::new(|path| add(path, 40..41))),
        scenario("add that rewrites", &two, 1, Box::new(|path| add(path, 43..60))),
        scenario("add that migrates", &format_1, 1, Box::new(|path| add(path, 40..41))),
        scenario(
            "remove that migrates several segments",
            &Some(include_bytes!("../../../format-spec/golden/v1-words.plx").to_vec()),
            1,
            Box::new(|path| crate::remove(path, &["texts/ferry"], &UpdateOptions::default())),
        ),
        scenario(
            "remove that migrates",
            &format_1,
            1,
            Box::new(|path| crate::remove(path, &["structured"], &UpdateOptions::default())),
        ),
        scenario(
            "replace",
            &two,
            1,
            Box::new(move |path| crate::add(path, documents(3..4, 70), &replace)),
        ),
        scenario(
            "remove",
            &two,
            1,
            Box::new(|path| crate::remove(path, &["7", "41"], &UpdateOptions::default())),
        ),
        scenario(
            "merge",
            &one,
            1,
            Box::new(move |path| {
                crate::merge(&[&Stage::new(input.as_deref()).path], path, &force())
            }),
        ),
    ]
}

fn add(path: &Path, numbers: Range<u64>) -> Result<Changes> {
    crate::add(path, documents(numbers, 100), &UpdateOptions::default())
}

pub fn documents(numbers: Range<u64>, words: usize) -> impl Iterator<Item = (String, String)> {
    numbers.map(move |number| {
        let mut random = fastrand::Rng::with_seed(number);
        let letter = |index| if index % 6 == 5 { ' ' } else { random.lowercase() };
        (number.to_string(), (0..6 * words).map(letter).collect())
    })
}

/// A folder with nothing in it but an index.
pub struct Stage {
    pub folder: TempDir,
    pub path: PathBuf,
}

impl Stage {
    pub fn new(file: Option<&[u8]>) -> Self {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("index.plx");
        file.inspect(|file| fs::write(&path, file).unwrap());
        Self { folder, path }
    }

    pub fn read(&self) -> Option<Vec<u8>> {
        fs::read(&self.path).ok()
    }

    /// The fingerprint of the index, if there is one. It must be sound.
    pub fn state(&self) -> Result<Option<String>> {
        if !self.path.exists() {
            return Ok(None);
        }
        let index = Index::open(&self.path)?;
        index.verify(&Progress::default())?;
        Ok(Some(index.info().fingerprint))
    }

    pub fn other_files(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.folder.path()).unwrap();
        entries.map(|entry| entry.unwrap().path()).filter(|path| *path != self.path).collect()
    }
}
