//! Parsing a PDF in a process of its own, so that a hang or a crash costs one document.
//!
//! The worker reads a length (8 bytes, little-endian) and that many bytes from standard input,
//! and answers with one line of JSON. Its input stays open meanwhile: when that closes, the parent
//! is gone and the worker ends too.

use std::ffi::OsString;
use std::io::{Read, Write};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::{Cause, Document, ExtractionError};

pub(super) type Answer = Result<Document, ExtractionError>;

const BASE_SECONDS: u64 = 30;
const SECONDS_PER_MIB: u64 = 2;

pub(super) fn parse_pdf(bytes: Vec<u8>, program: &OsString, arguments: &[OsString]) -> Answer {
    let seconds = BASE_SECONDS + SECONDS_PER_MIB * (bytes.len() as u64 >> 20);
    ask(Command::new(program).args(arguments), bytes, Duration::from_secs(seconds))
}

fn ask(
    command: &mut Command,
    bytes: Vec<u8>,
    time_limit: Duration,
) -> Result<Document, ExtractionError> {
    let not_started = |error| {
        ExtractionError::new(
            Cause::Inaccessible,
            format!("the PDF parser could not be started: {error}"),
        )
    };
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().map_err(not_started)?;
    let pipes = child.stdin.take().zip(child.stdout.take());
    let (sender, receiver) = mpsc::channel();
    let answer = thread::Builder::new()
        .spawn(move || {
            sender.send(pipes.and_then(|(input, output)| exchange(input, output, bytes))).ok();
        })
        .map(|_| receiver.recv_timeout(time_limit));
    // Killing a worker that has ended does nothing, and waiting removes it either way.
    let _ = child.kill();
    let _ = child.wait();
    match answer.map_err(not_started)? {
        Ok(Some(answer)) => answer,
        Ok(None) => Err(ExtractionError::new(
            Cause::Malformed,
            "the PDF parser crashed or ran out of memory on it",
        )),
        Err(_) => {
            let reason = format!("the PDF parser was stopped after {} s", time_limit.as_secs());
            Err(ExtractionError::new(Cause::Malformed, reason))
        }
    }
}

fn exchange(mut input: ChildStdin, mut output: ChildStdout, bytes: Vec<u8>) -> Option<Answer> {
    input.write_all(&(bytes.len() as u64).to_le_bytes()).ok()?;
    input.write_all(&bytes).ok()?;
    drop(bytes);
    let mut printed = Vec::new();
    output.read_to_end(&mut printed).ok()?;
    // An interpreter that hosts the worker may print something as it starts.
    serde_json::from_slice(printed.rsplit(|&byte| byte == b'\n').next()?).ok()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn reason(script: &str, time_limit: Duration) -> String {
        let mut shell = Command::new("sh");
        ask(shell.args(["-c", script]), vec![0; 1 << 20], time_limit).unwrap_err().reason
    }

    #[test]
    fn a_worker_that_hangs_is_stopped() {
        assert!(reason("exec sleep 600", Duration::from_millis(50)).contains("stopped after"));
    }

    #[test]
    fn a_worker_that_dies_costs_one_document() {
        assert!(reason("exit 134", Duration::from_secs(600)).contains("crashed"));
    }
}
