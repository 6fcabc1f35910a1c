//! The power fails after the Nth step on disk, for every N. Of what was not synced, any part may
//! have reached the disk, sector by sector and in any order.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::os::unix::fs::MetadataExt;

use super::faults::{SECTOR, Step, record};
use super::scenarios::{self, Stage};

const RANDOM_OUTCOMES: usize = 12;

/// The smallest change that can reach the disk or be lost.
enum Change<'a> {
    Sector { position: usize, bytes: &'a [u8] },
    Length(usize),
}

#[derive(Default)]
struct SimulatedFile<'a> {
    synced: Vec<u8>,
    unsynced: Vec<Change<'a>>,
}

impl SimulatedFile<'_> {
    fn content(&self, mut survives: impl FnMut(usize) -> bool) -> Vec<u8> {
        // A file can grow before its new sectors are written, and then they hold anything.
        const STALE: u8 = 0x5A;
        let mut content = self.synced.clone();
        for (_, change) in self.unsynced.iter().enumerate().filter(|&(index, _)| survives(index)) {
            match *change {
                Change::Length(length) => content.resize(length, STALE),
                Change::Sector { position, bytes } => {
                    content.resize(content.len().max(position + bytes.len()), STALE);
                    content[position..][..bytes.len()].copy_from_slice(bytes);
                }
            }
        }
        content
    }
}

/// Files by inode, and which of them has the index's name.
#[derive(Default)]
struct SimulatedDisk<'a> {
    files: HashMap<u64, SimulatedFile<'a>>,
    synced_name: Option<u64>,
    name: Option<u64>,
}

impl<'a> SimulatedDisk<'a> {
    fn take(&mut self, step: &'a Step) {
        let inode = |file: &File| file.metadata().unwrap().ino();
        match step {
            Step::Create => {}
            Step::Write { file, position, bytes } => {
                let unsynced = &mut self.files.entry(inode(file)).or_default().unsynced;
                let (mut position, mut rest) = (*position as usize, &bytes[..]);
                while !rest.is_empty() {
                    let room = SECTOR as usize - position % SECTOR as usize;
                    let bytes = rest.split_off(..room.min(rest.len())).unwrap();
                    unsynced.push(Change::Sector { position, bytes });
                    position += bytes.len();
                }
            }
            Step::Truncate { file, length } => {
                let file = self.files.entry(inode(file)).or_default();
                file.unsynced.push(Change::Length(*length as usize));
            }
            Step::Sync { file } => {
                let file = self.files.entry(inode(file)).or_default();
                *file = SimulatedFile { synced: file.content(|_| true), unsynced: Vec::new() };
            }
            Step::Name { file } => self.name = Some(inode(file)),
            Step::SyncFolder => self.synced_name = self.name,
        }
    }

    /// What may stand under the index's name after a power cut.
    fn outcomes(&self, random: &mut fastrand::Rng) -> HashSet<Option<Vec<u8>>> {
        let mut outcomes = HashSet::new();
        for name in [self.synced_name, self.name] {
            let Some(file) = name.map(|inode| &self.files[&inode]) else {
                outcomes.insert(None);
                continue;
            };
            outcomes.extend([true, false].map(|all| Some(file.content(|_| all))));
            for one in 0..file.unsynced.len() {
                outcomes.extend(
                    [true, false].map(|only| Some(file.content(|index| (index == one) == only))),
                );
            }
            outcomes.extend((0..RANDOM_OUTCOMES).map(|_| Some(file.content(|_| random.bool()))));
        }
        outcomes
    }
}

#[test]
fn a_power_cut_leaves_the_old_index_or_the_new_and_after_success_the_new() {
    let mut random = fastrand::Rng::with_seed(7);
    for scenario in scenarios::all() {
        let (stage, mut disk) = (Stage::new(scenario.before.as_deref()), SimulatedDisk::default());
        let old = stage.state().unwrap();
        // Kept open, so that no later file gets its inode.
        let old_file = File::open(&stage.path).ok();
        if let Some(file) = &old_file {
            let inode = file.metadata().unwrap().ino();
            let synced = stage.read().unwrap();
            disk.files.insert(inode, SimulatedFile { synced, unsynced: Vec::new() });
            (disk.name, disk.synced_name) = (Some(inode), Some(inode));
        }
        let (outcome, steps) = record(0..0, || (scenario.change)(&stage.path));
        outcome.unwrap();
        let new = stage.state().unwrap();

        for (number, step) in steps.iter().enumerate() {
            disk.take(step);
            for file in disk.outcomes(&mut random) {
                let case = format!("{}, after step {number}", scenario.name);
                let state = Stage::new(file.as_deref()).state().expect(&case);
                assert!(state == new || state == old && number + 1 < steps.len(), "{case}");
            }
        }
        let simulated = disk.files[&disk.name.unwrap()].content(|_| true);
        assert!(Some(simulated) == stage.read(), "{}: a change bypassed `disk`", scenario.name);
    }
}
