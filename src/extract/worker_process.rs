//! The child's side of the protocol that `worker` describes.

use std::io::{self, Read, Write};
use std::thread;

use super::error::catch_panic;
use super::format::parse_pdf_in_process;
use super::limits::{MAX_RICH_FILE_BYTES, read_within};
use super::worker::Answer;

/// Parses one file for the process that started this one through
/// [`ReadOptions::worker`](super::ReadOptions::worker), over standard input and output.
///
/// It limits the memory of the calling process, and ends that process when standard input closes,
/// so call it only in a process that does nothing else.
pub fn serve_worker() -> io::Result<()> {
    let mut length = [0; 8];
    io::stdin().read_exact(&mut length)?;
    let length = u64::from_le_bytes(length);
    let bytes = read_within(io::stdin().take(length), length, MAX_RICH_FILE_BYTES);
    thread::Builder::new().spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        std::process::exit(1);
    })?;
    #[cfg(unix)]
    limit_resources(length);
    let answer: Answer = catch_panic(|| parse_pdf_in_process(bytes?));
    let mut output = io::BufWriter::new(io::stdout().lock());
    output.write_all(b"\n")?;
    serde_json::to_writer(&mut output, &answer)?;
    output.flush()
}

#[cfg(unix)]
fn limit_resources(file_bytes: u64) {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    const MEMORY_BYTES: u64 = 1 << 30;
    let memory = MEMORY_BYTES.saturating_add(file_bytes.saturating_mul(4));
    for (resource, limit) in [(Resource::Data, memory), (Resource::Core, 0)] {
        let before = getrlimit(resource);
        let current = Some(before.current.map_or(limit, |before| before.min(limit)));
        // A system that has no such limit still has the time limit.
        let _ = setrlimit(resource, Rlimit { current, ..before });
    }
}
