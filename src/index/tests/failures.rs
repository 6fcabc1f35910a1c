//! The Nth step on disk fails, for every N.

use std::fs::{self, File};

use super::faults::{NAMED_FILES, Step, record};
use super::scenarios::{self, Stage, documents};
use crate::{BuildOptions, Error, Index};

#[test]
fn a_failed_step_leaves_the_old_index_or_the_new_and_nothing_else() {
    for scenario in scenarios::all() {
        for named_files in [false, true] {
            let stage = Stage::new(scenario.before.as_deref());
            let old = stage.state().unwrap();
            NAMED_FILES.set(named_files);
            let (outcome, steps) = record(0..0, || (scenario.change)(&stage.path));
            outcome.unwrap();
            let new = stage.state().unwrap();
            assert_ne!(old, new, "{}", scenario.name);
            assert_eq!(
                Index::open(&stage.path).unwrap().info().segments,
                scenario.segments,
                "{}",
                scenario.name
            );

            // One step fails, or the disk stays broken so that tidying up fails too.
            let plans = (0..steps.len()).flat_map(|step| [step..step + 1, step..usize::MAX]);
            for failing in plans {
                let case =
                    format!("{}, named files {named_files}, steps {failing:?}", scenario.name);
                let stage = Stage::new(scenario.before.as_deref());
                let outcome = record(failing.clone(), || (scenario.change)(&stage.path)).0;
                assert!(stage.other_files().is_empty(), "{case}");
                let state = stage.state().expect(&case);
                match outcome {
                    Ok(_) => {
                        assert!(matches!(steps[failing.start], Step::Truncate { .. }), "{case}");
                        assert_eq!(state, new, "{case}");
                    }
                    Err(Error::Io { path, .. }) => {
                        assert_eq!(path, stage.path, "{case}");
                        // Only the last sync comes after the change has become visible.
                        let is_visible = failing.start == steps.len() - 1;
                        assert_eq!(&state, if is_visible { &new } else { &old }, "{case}");
                    }
                    Err(error) => panic!("{case}: {error}"),
                }
                if state == old {
                    let length = |file: Option<Vec<u8>>| file.map(|file| file.len());
                    let has_grown = length(stage.read()) > length(scenario.before.clone());
                    assert!(
                        !has_grown || failing.len() > 1 || failing.start == steps.len() - 2,
                        "{case}"
                    );
                    (scenario.change)(&stage.path).expect(&case);
                    assert_eq!(stage.state().unwrap(), new, "{case}");
                }
            }
        }
    }
}

#[test]
fn the_next_writer_removes_what_a_killed_one_left_but_not_what_a_live_one_has() {
    let stage = Stage::new(None);
    let [killed, live, users] = [".plagindex-a1.staged", ".plagindex-b2.staged", "notes.staged"]
        .map(|name| stage.folder.path().join(name));
    [&killed, &live, &users].iter().for_each(|path| fs::write(path, "text").unwrap());
    let writer = File::open(&live).unwrap();
    writer.lock().unwrap();
    crate::build(&stage.path, documents(0..1, 20), &BuildOptions::default()).unwrap();
    assert_eq!([killed, live, users].map(|path| path.exists()), [false, true, true]);
}

#[test]
fn a_build_that_loses_the_race_for_a_name_keeps_to_force() {
    for (force, named_files) in [(false, false), (false, true), (true, false), (true, true)] {
        let stage = Stage::new(None);
        let rival = || crate::build(&stage.path, documents(0..1, 20), &BuildOptions::default());
        let mut rival = Some(rival);
        let slow =
            documents(1..3, 20).inspect(|_| drop(rival.take().map(|rival| rival().unwrap())));
        let options = BuildOptions { force, ..BuildOptions::default() };
        NAMED_FILES.set(named_files);
        let outcome = crate::build(&stage.path, slow, &options);
        assert_eq!(matches!(outcome, Err(Error::WouldOverwrite { .. })), !force);
        assert_eq!(Index::open(&stage.path).unwrap().len(), if force { 2 } else { 1 });
        assert!(stage.other_files().is_empty());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_access_list_outlives_a_rewrite() {
    use rustix::fs::{XattrFlags, getxattr, setxattr};

    const NAME: &str = "system.posix_acl_access";
    // Tag, rights and id: the owner writes, user 4321 reads, the group and the others get nothing.
    let entries = [(1u16, 6u16, !0u32), (2, 4, 4321), (4, 0, !0), (16, 4, !0), (32, 0, !0)];
    let entries = entries.map(|(tag, rights, id)| {
        [&tag.to_le_bytes()[..], &rights.to_le_bytes(), &id.to_le_bytes()].concat()
    });
    let list = [&2u32.to_le_bytes()[..], &entries.concat()].concat();
    let stage = Stage::new(None);
    crate::build(&stage.path, documents(0..2, 20), &BuildOptions::default()).unwrap();
    match setxattr(&stage.path, NAME, &list, XattrFlags::empty()) {
        Err(rustix::io::Errno::OPNOTSUPP) => {
            return eprintln!("this file system has no access lists");
        }
        outcome => outcome.unwrap(),
    }
    crate::remove(&stage.path, &["0"], &crate::UpdateOptions::default()).unwrap();
    let mut kept = [0; 100];
    let length = getxattr(&stage.path, NAME, &mut kept[..]).unwrap();
    assert_eq!(kept[..length], list);
}
