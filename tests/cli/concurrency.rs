//! Several processes at one index, and writers that are stopped.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use plagindex::{Index, Progress, UpdateOptions};

use crate::support::{Run, Sandbox, prose};
use crate::updating::indexed;

fn start(sandbox: &Sandbox, line: &str) -> Child {
    let mut command = sandbox.command(line);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// A writer that stays at work until [`finish`] closes its standard input.
fn start_and_hold(sandbox: &Sandbox, line: &str) -> Child {
    let mut child = start(sandbox, line);
    // No pipe holds this much, so the writer has got as far as reading it.
    let text = prose(99, 50) + &" ".repeat(2 << 20);
    child.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    child
}

fn finish(child: Child) -> Run {
    child.wait_with_output().unwrap().into()
}

fn await_notice_of_waiting(child: &mut Child) {
    let mut line = String::new();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
    assert!(line.contains("waiting for another writer"), "{line}");
}

fn documents(sandbox: &Sandbox) -> u64 {
    let index = Index::open(sandbox.path("a.plx")).unwrap();
    index.verify(&Progress::default()).unwrap();
    index.len()
}

#[test]
fn a_second_writer_says_that_it_waits_and_readers_do_not() {
    for (first, second, left) in [
        ("add a.plx -", "remove a.plx src/01.txt", 20),
        ("add a.plx -", "build src/00.txt -o a.plx --force", 1),
        ("build - -o a.plx --force", "add a.plx src/00.txt", 2),
    ] {
        let sandbox = indexed();
        let first = start_and_hold(&sandbox, first);
        let mut second = start(&sandbox, second);
        await_notice_of_waiting(&mut second);
        assert_eq!(sandbox.ok("list a.plx").lines().count(), 20);
        assert_eq!([finish(first).status, finish(second).status], [Some(0); 2]);
        assert_eq!(documents(&sandbox), left);
    }
}

#[test]
fn of_many_writers_at_once_none_loses_its_change() {
    let sandbox = indexed();
    let writer = |number: u64| {
        sandbox.write(&format!("new{number}"), prose(50 + number, 100));
        let lines = [format!("add a.plx new{number}"), format!("remove a.plx src/{number:02}.txt")];
        start(&sandbox, &lines[usize::from(number.is_multiple_of(3))])
    };
    let writers: Vec<_> = (0..15).map(writer).collect();
    for run in writers.into_iter().map(finish) {
        assert_eq!(run.status, Some(0), "{}", run.stderr);
    }
    assert_eq!(documents(&sandbox), 20 + 10 - 5);
}

#[test]
fn the_later_of_two_builds_to_a_new_path_needs_force() {
    for (force, status, left) in [("", 2, 20), ("--force", 0, 1)] {
        let sandbox = indexed();
        std::fs::remove_file(sandbox.path("a.plx")).unwrap();
        let slow = start_and_hold(&sandbox, &format!("build - -o a.plx {force}"));
        sandbox.ok("build src -o a.plx");
        let run = finish(slow);
        assert_eq!((run.status, documents(&sandbox)), (Some(status), left), "{}", run.stderr);
        assert_eq!(run.stderr.contains("a.plx: not overwritten: it exists"), status == 2);
        assert_eq!(sandbox.names(), ["a.plx", "src"]);
    }
}

#[cfg(unix)]
#[test]
fn an_open_reader_keeps_its_snapshot() {
    for change in [
        "add a.plx essay.txt",
        "add a.plx src --replace",
        "remove a.plx src/03.txt",
        "build essay.txt -o a.plx --force",
    ] {
        let (sandbox, essay) = (indexed(), prose(3, 300) + " " + &prose(50, 100));
        sandbox.write("essay.txt", &essay).write("src/03.txt", prose(51, 50));
        let open = || Index::open(sandbox.path("a.plx")).unwrap();
        let (untouched, before) = (open(), open().query(&essay).unwrap());
        sandbox.ok(change);
        assert_ne!(open().query(&essay).unwrap(), before, "{change}");
        assert_eq!(untouched.query(&essay).unwrap(), before, "{change}");
        untouched.verify(&Progress::default()).unwrap();
    }
}

#[test]
fn a_reader_that_opens_during_changes_sees_a_whole_state() {
    let (sandbox, done) = (indexed(), AtomicBool::new(false));
    let path = sandbox.path("a.plx");
    std::thread::scope(|scope| {
        let reader = scope.spawn(|| {
            let mut seen = 20;
            while !done.load(Relaxed) {
                let index = Index::open(&path).unwrap();
                assert!(index.len() >= seen && index.len().is_multiple_of(2));
                seen = index.len();
                assert!(seen == 20 || index.contains(&format!("new{}", seen - 1)).unwrap());
            }
        });
        let added = (20..140).step_by(2).try_for_each(|first| {
            let pair = [first, first + 1].map(|number| (format!("new{number}"), prose(number, 30)));
            plagindex::add(&path, pair, &UpdateOptions::default()).map(drop)
        });
        done.store(true, Relaxed);
        added.unwrap();
        reader.join().unwrap();
    });
}

#[cfg(unix)]
mod stopping {
    use std::process::Command;
    use std::time::{Duration, Instant};

    use super::*;

    /// A test that runs in the background ignores Ctrl-C, and so would its children.
    fn let_children_see_ctrl_c() {
        ctrlc::set_handler(|| std::process::exit(130)).ok();
    }

    fn press_ctrl_c(child: &Child) {
        let kill = format!("kill -INT {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Only Linux has files without a name. Elsewhere the next writer tidies up.
    #[cfg(target_os = "linux")]
    #[test]
    fn ctrl_c_and_kill_leave_the_index_and_no_other_file() {
        let_children_see_ctrl_c();
        let sandbox = indexed();
        let before = sandbox.read("a.plx");
        let lines = ["build src - -o b.plx", "build src - -o a.plx --force", "add a.plx src -"];
        for (line, is_killed) in lines.into_iter().flat_map(|line| [(line, false), (line, true)]) {
            let mut writer = start_and_hold(&sandbox, line);
            let _still_open = writer.stdin.take();
            if is_killed {
                writer.kill().unwrap();
            } else {
                press_ctrl_c(&writer);
            }
            assert_eq!(finish(writer).status, (!is_killed).then_some(130), "{line}");
            assert_eq!(sandbox.names(), ["a.plx", "src"], "{line}");
            assert!(sandbox.read("a.plx") == before, "{line}");
        }
    }

    #[test]
    fn ctrl_c_ends_the_wait_for_another_writer() {
        let_children_see_ctrl_c();
        let sandbox = indexed();
        let first = start_and_hold(&sandbox, "add a.plx -");
        let mut second = start(&sandbox, "remove a.plx src/01.txt");
        await_notice_of_waiting(&mut second);
        press_ctrl_c(&second);
        assert_eq!([finish(second).status, finish(first).status], [Some(130), Some(0)]);
        assert_eq!(documents(&sandbox), 21);
    }

    #[test]
    fn a_writer_killed_at_any_moment_leaves_the_old_index_or_the_new() {
        let (sandbox, mut random) = (indexed(), fastrand::Rng::with_seed(8));
        let before = sandbox.read("a.plx");
        sandbox.write("new.txt", prose(50, 100));
        for (line, after) in [("add a.plx new.txt", 21), ("remove a.plx src/01.txt", 19)] {
            let started = Instant::now();
            sandbox.write("a.plx", &before).ok(line);
            let usual = started.elapsed().min(Duration::from_millis(100));
            for _ in 0..25 {
                let mut writer = start(sandbox.write("a.plx", &before), line);
                std::thread::sleep(usual.mul_f64(random.f64()));
                writer.kill().unwrap();
                finish(writer);
                assert!([20, after].contains(&documents(&sandbox)), "{line}");
                sandbox.ok("remove a.plx src/02.txt");
                let is_left_over =
                    |name: &String| name.starts_with('.') && !sandbox.read(name).is_empty();
                assert!(!sandbox.names().iter().any(is_left_over), "{line}");
            }
        }
    }
}

#[cfg(unix)]
#[test]
fn an_index_answers_from_a_read_only_folder() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    let sandbox = indexed();
    // Root may write anywhere, so it runs a copy of the binary as another user.
    let is_root = sandbox.path("a.plx").metadata().unwrap().uid() == 0;
    let script = "cp \"$0\" binary && chmod -R a+rX,a-w .";
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_plagindex")]).current_dir(sandbox.path(""));
    assert!(shell.status().unwrap().success());
    let run = |line: &str| {
        let mut command = Command::new(sandbox.path("binary"));
        if is_root {
            command.uid(65534).gid(65534);
        }
        Run::from(command.args(line.split(' ')).current_dir(sandbox.path("")).output().unwrap())
    };
    let readers = ["query a.plx src/03.txt", "verify a.plx", "info a.plx", "show a.plx src/03.txt"];
    let read = readers.map(|line| (line, run(line)));
    let writers = ["add a.plx src/03.txt", "remove a.plx src/03.txt", "build src -o a.plx --force"];
    let written = writers.map(run);
    for folder in ["", "src"] {
        std::fs::set_permissions(sandbox.path(folder), PermissionsExt::from_mode(0o755)).unwrap();
    }
    for (line, run) in read {
        assert_eq!((run.status, run.stdout), (Some(0), sandbox.ok(line)), "{}", run.stderr);
    }
    for run in written {
        assert!(
            run.status == Some(2) && run.stderr.contains("a.plx: Permission"),
            "{}",
            run.stderr
        );
    }
}
