//! Every flipped bit and every cut gives the right answer or an error, and `verify` finds it.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};

use plagindex::{
    BuildOptions, Document, Error, Grams, Index, Progress, Region, RegionKind, Result,
    UpdateOptions,
};

use crate::sections::{BLOCK, reseal, sections};
use crate::support::{Sandbox, prose};

/// Long enough for one n-gram.
const SHARED: &str = "Submitted for marks";

/// An index `a.plx`, and an essay that copies from it.
struct Sample {
    sandbox: Sandbox,
    file: Vec<u8>,
    essay: String,
}

impl Sample {
    /// `sharing` documents more have one line in common. Each of `added` is added on its own.
    fn new(grams: Grams, sharing: u64, added: u64) -> Self {
        let sandbox = Sandbox::new();
        let (path, options) = (sandbox.path("a.plx"), BuildOptions { grams, ..Default::default() });
        let shared = (0..sharing).map(|number| (number.to_string(), SHARED.to_owned()));
        let first = [("copied".into(), prose(1, 30)), ("other".into(), prose(2, 30))];
        plagindex::build(&path, shared.chain(first), &options).unwrap();
        let mut essay = format!("{SHARED} {} {}", prose(3, 10), prose(1, 30));
        for number in 0..added {
            let text = prose(10 + number, 22);
            essay = format!("{essay} {} {text}", prose(20 + number, 10));
            plagindex::add(&path, [(format!("new{number}"), text)], &UpdateOptions::default())
                .unwrap();
        }
        let index = Index::open(&path).unwrap();
        assert_eq!(index.query(&essay).unwrap().sources.len() as u64, 1 + added);
        assert_eq!(index.info().segments, 1 + added.min(1));
        assert_eq!(index.info().sizes.bitmaps > 0, sharing > 64);
        sandbox.write("essay.txt", &essay);
        Self { file: sandbox.read("a.plx"), sandbox, essay }
    }

    fn open(&self) -> Result<Index> {
        Index::open(self.sandbox.path("a.plx"))
    }

    fn flip_every_bit(&self) {
        let sound = self.open().unwrap();
        let (report, listing) = (sound.query(&self.essay).unwrap(), sound.list().unwrap());
        let (document, info) = (sound.document("copied").unwrap(), sound.info());
        drop(sound);
        let mut file = File::options().write(true).open(self.sandbox.path("a.plx")).unwrap();
        let mut put = |position: usize, byte: u8| {
            file.seek(SeekFrom::Start(position as u64))
                .and_then(|_| file.write_all(&[byte]))
                .unwrap()
        };
        for (position, &byte) in self.file.iter().enumerate() {
            for bit in 0..8 {
                put(position, byte ^ 1 << bit);
                let checked = self.open().and_then(|index| {
                    assert_eq!(index.info(), info);
                    assert!(is_right_or_damaged(index.query(&self.essay), &report), "{position}");
                    assert!(is_right_or_damaged(index.list(), &listing), "{position}");
                    assert!(is_right_or_damaged(index.document("copied"), &document), "{position}");
                    index.verify(&Progress::default())
                });
                let place = self.place_of(position) as u64;
                let is_named =
                    matches!(checked, Err(Error::Damaged { offset, .. }) if offset == place);
                assert!(is_named, "byte {position}, bit {bit}: {checked:?}");
            }
            put(position, byte);
        }
    }

    fn cut_at_every_length(&self) {
        let file = File::options().write(true).open(self.sandbox.path("a.plx")).unwrap();
        for length in (0..self.file.len() as u64).rev() {
            file.set_len(length).unwrap();
            match self.open() {
                Err(Error::Truncated { found, .. }) if found == length => {}
                Err(Error::NotAnIndex { .. }) if length == 0 => {}
                outcome => panic!("cut at {length}: {outcome:?}"),
            }
        }
    }

    /// The start of the header, the trailer or the block that a damaged byte spoils.
    fn place_of(&self, position: usize) -> usize {
        match sections(&self.file).find(|section| section.payload.start <= position) {
            None => 0,
            Some(section) if position >= section.trailer => section.trailer,
            Some(section) => {
                let block = match position.checked_sub(section.payload.end) {
                    Some(in_checksums) => in_checksums / 4,
                    None => (position - section.payload.start) / BLOCK,
                };
                section.payload.start + block * BLOCK
            }
        }
    }
}

fn is_right_or_damaged<T: PartialEq>(outcome: Result<T>, right: &T) -> bool {
    outcome.map_or_else(|error| matches!(error, Error::Damaged { .. }), |found| found == *right)
}

#[test]
fn a_fresh_index() {
    for grams in [Grams::Words, Grams::Bytes] {
        let sample = Sample::new(grams, 0, 0);
        sample.flip_every_bit();
        sample.cut_at_every_length();
    }
}

#[test]
fn an_index_with_a_bitmap_an_added_segment_and_a_superseded_one() {
    let sample = Sample::new(Grams::Words, 100, 2);
    sample.flip_every_bit();
    sample.cut_at_every_length();
}

#[test]
fn the_binary_answers_rightly_or_exits_2_and_no_writer_hides_damage() {
    let Sample { sandbox, file, .. } = Sample::new(Grams::Words, 100, 2);
    let answer = sandbox.ok("query a.plx essay.txt --format json");
    let fingerprint = sandbox.ok("verify a.plx");
    let mut random = fastrand::Rng::with_seed(9);
    for round in 0..40 {
        let (mut damaged, position) = (file.clone(), random.usize(1..file.len()));
        if round % 4 == 0 {
            damaged.truncate(position);
        } else {
            damaged[position] ^= 1 << random.u32(..8);
        }
        let run = sandbox.write("a.plx", &damaged).run("query a.plx essay.txt --format json");
        let expected = if run.status == Some(0) { (Some(0), &*answer) } else { (Some(2), "") };
        assert_eq!((run.status, &*run.stdout), expected, "{}", run.stderr);
        let message = sandbox.error("verify a.plx");
        assert!(message.contains("a.plx") && message.contains(" at byte "), "{message}");

        // A copy gets new checksums, so it must either fail or leave the damage behind.
        match sandbox.run("merge a.plx -o b.plx --force").status {
            Some(0) => {
                assert_eq!(sandbox.ok("verify b.plx").replace("b.plx", "a.plx"), fingerprint)
            }
            status => assert_eq!(status, Some(2)),
        }
        if sandbox.run("remove a.plx other").status == Some(0) {
            sandbox.ok("verify a.plx");
        } else {
            assert!(sandbox.read("a.plx") == damaged);
        }
    }
}

#[test]
fn verify_sees_wrong_content_behind_right_checksums() {
    let sample = Sample::new(Grams::Words, 65, 0);
    for section in sections(&sample.file) {
        let mut file = sample.file.clone();
        // In the manifest, this is a byte of the sum of the text lengths.
        file[section.payload.start
            + if sample.file[section.trailer + 8..].starts_with(b"MANI") {
                16
            } else {
                section.payload.len() / 2
            }] ^= 4;
        reseal(&mut file);
        let message = sample.sandbox.write("a.plx", file).error("verify a.plx");
        assert!(message.contains("damaged at byte") && !message.contains("checksum"), "{message}");
    }
}

#[test]
fn verify_accepts_well_formed_regions_only() {
    // The regions follow the header and an empty symbol table.
    // The text has 12 bytes, so a position has 4 bits. The character at 3..5 has two bytes.
    const TRIPLE_OFFSET: usize = 64 + 1;
    let sandbox = Sandbox::new();
    let regions = vec![Region { start: 0, end: 12, kind: RegionKind::Heading }];
    let document = Document { regions, ..Document::new("a", "Café prices") };
    plagindex::build(sandbox.path("a.plx"), [document], &BuildOptions::default()).unwrap();
    let mut file = sandbox.read("a.plx");
    assert_eq!(file[TRIPLE_OFFSET..][..2], [0xC0, 0]);
    let mut write_triple = |triple: [u8; 2]| {
        file[TRIPLE_OFFSET..][..2].copy_from_slice(&triple);
        reseal(&mut file);
        sandbox.write("a.plx", &file)
    };
    for (triple, expected) in [
        ([0x55, 0], "empty, out of order or out of bounds"),
        ([0xD0, 0], "empty, out of order or out of bounds"),
        ([0xC0, 7], "unknown kind code"),
        ([0x40, 0], "not on character boundaries"),
        ([0xC0, 0x80], "not what its text gives"),
    ] {
        let message = write_triple(triple).error("verify a.plx");
        assert!(message.contains(expected), "{message}");
    }
    write_triple([0x52, 5]).ok("verify a.plx");
    let stored = Index::open(sandbox.path("a.plx")).unwrap().document("a").unwrap();
    assert_eq!(stored.regions, [Region { start: 2, end: 5, kind: RegionKind::Bibliography }]);
}
