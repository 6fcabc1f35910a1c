//! Overlapping windows of a text, and their static embeddings.

use std::ops::Range;

use super::{DIMENSIONS, Model, StaticVector};

/// The approximate length of a window, in the units of [`get_width`].
const WINDOW_WIDTH: usize = 512;

/// A chunk is extended to the next white space, but by at most this many bytes.
const MAX_EXTENSION_BYTES: usize = 32;

/// Each chunk of an indexed text is in two windows.
pub const TARGET_OVERLAP: usize = 2;

/// A query's windows are denser, so that one of them nearly coincides with each stored window.
pub const QUERY_OVERLAP: usize = 4;

/// One bit for each component of a static embedding.
pub type Signature = [u64; DIMENSIONS / 64];

/// Maps each window of `text`, given as its bytes and its embedding. A window is `overlap`
/// consecutive chunks, or all chunks if there are fewer.
pub fn map_windows<T>(
    model: &Model,
    text: &str,
    overlap: usize,
    map: impl Fn(Range<usize>, &StaticVector) -> T,
) -> Vec<T> {
    let chunks = split_chunks(text, WINDOW_WIDTH / overlap);
    let overlap = overlap.min(chunks.len());
    let (mut recent, mut windows) = (vec![[0; DIMENSIONS]; overlap], Vec::new());
    for (index, chunk) in chunks.iter().enumerate() {
        recent[index % overlap] = model.sum_token_vectors(&model.tokenize(&text[chunk.clone()]));
        if let Some(first) = (index + 1).checked_sub(overlap) {
            let mut sum = [0; DIMENSIONS];
            for vector in &recent {
                sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += value);
            }
            windows.push(map(chunks[first].start..chunk.end, &sum));
        }
    }
    windows
}

/// The start of each window that [`map_windows`] gives with [`TARGET_OVERLAP`].
pub fn list_target_window_starts(text: &str) -> Vec<usize> {
    let chunks = split_chunks(text, WINDOW_WIDTH / TARGET_OVERLAP);
    let windows = chunks.windows(chunks.len().clamp(1, TARGET_OVERLAP));
    windows.map(|chunks| chunks[0].start).collect()
}

/// Sets bit `i` if `is_set(i)`.
pub fn create_signature(is_set: impl Fn(usize) -> bool) -> Signature {
    std::array::from_fn(|word| {
        (0..64).fold(0, |bits, bit| bits | u64::from(is_set(64 * word + bit)) << bit)
    })
}

/// A character of Chinese, Japanese or Korean holds about as much as three letters.
fn get_width(character: char) -> usize {
    if ('\u{2e80}'..='\u{d7ff}').contains(&character) { 3 } else { 1 }
}

/// Partitions `text` into chunks of at least `width`. Only the last one can be shorter.
fn split_chunks(text: &str, width: usize) -> Vec<Range<usize>> {
    let (mut chunks, mut start) = (Vec::new(), 0);
    while start < text.len() {
        let rest = &text[start..];
        let min_length = if rest.as_bytes().get(..width).is_some_and(<[u8]>::is_ascii) {
            width
        } else {
            let mut total = 0;
            let next = rest.char_indices().find(|&(_, character)| {
                total += get_width(character);
                total > width
            });
            next.map_or(rest.len(), |(offset, _)| offset)
        };
        let mut tail = rest.bytes().skip(min_length).take(MAX_EXTENSION_BYTES);
        let length = min_length + tail.position(|byte| byte.is_ascii_whitespace()).unwrap_or(0);
        chunks.push(start..start + length);
        start += length;
    }
    chunks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chunks_partition_any_text() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let alphabet = &['a', 'é', '語', '𝔸', ' ', '\n'][..random.usize(1..=6)];
            let text: String =
                (0..random.usize(..400)).map(|_| *random.choice(alphabet).unwrap()).collect();
            let chunks = split_chunks(&text, 30);
            assert_eq!(chunks.iter().map(|it| &text[it.clone()]).collect::<String>(), text);
            assert!(chunks.iter().rev().skip(1).all(|chunk| chunk.len() >= 28));
        }
    }
}
