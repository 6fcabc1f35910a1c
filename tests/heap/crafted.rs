//! Files with wrong content and right checksums cause no panic, hang or large allocation.

use std::path::Path;

use crate::Turn;
use crate::exercise::exercise;
use crate::sections::sections;

const ROUNDS: usize = 250;
const MOST_HEAP: usize = 16 << 20;

#[test]
fn changed_golden_files() {
    let (turn, folder) = (Turn::take(), tempfile::tempdir().unwrap());
    let mut random = fastrand::Rng::with_seed(10);
    let golden = Path::new(env!("CARGO_MANIFEST_DIR")).join("format-spec/golden");
    for name in ["v1-words.plx", "v1-bytes.plx", "v2-words.plx", "v2-bytes.plx", "v2-semantic.plx"]
    {
        let sound = std::fs::read(golden.join(name)).unwrap();
        assert!(exercise(&sound, folder.path()));
        let payloads = sections(&sound).map(|section| section.payload);
        let payloads: Vec<_> = payloads.filter(|payload| payload.len() > 8).collect();
        let mut refused = 0;
        for round in 0..ROUNDS {
            let mut file = sound.clone();
            for _ in 0..random.usize(1..4) {
                let payload = &mut file[random.choice(&payloads).unwrap().clone()];
                change(payload, &mut random);
            }
            let peak = turn.peak_of(|| refused += usize::from(!exercise(&file, folder.path())));
            assert!(peak < MOST_HEAP, "{name}, round {round}: {peak} bytes");
        }
        // The others changed only what has been superseded.
        assert!(refused > ROUNDS / 2);
    }
}

/// Counts and offsets lie near the ends of a payload, so most changes do.
fn change(payload: &mut [u8], random: &mut fastrand::Rng) {
    let length = 1 << random.u32(..4);
    let last = payload.len() - length;
    let distance = random.usize(..=last.min(64));
    let start = [distance, last - distance, random.usize(..=last)][random.usize(..3)];
    let number = [0, u64::MAX, 1 << random.usize(..8 * length), random.u64(..)][random.usize(..4)];
    payload[start..][..length].copy_from_slice(&number.to_le_bytes()[..length]);
}
