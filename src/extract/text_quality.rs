//! Whether extracted text is usable. Garbled text would score 0% whatever it copies.

use encoding_rs::Encoding;

/// One lost letter in this many bytes affects about one word in a hundred.
const MIN_BYTES_PER_LOST_LETTER: usize = 500;
/// Lost letters can also cluster in one paragraph, such as a quotation in another script.
const MAX_LOST_LETTERS_PER_WINDOW: usize = 16;
const WINDOW_BYTES: usize = 1000;
/// In a short text, replaced punctuation alone can exceed any ratio.
const MIN_REPLACEMENT_COUNT: usize = 64;
const SAMPLE_BYTES: usize = 4096;

/// `lost_letters` are the ascending byte offsets of the letters that a decoder could not map.
pub fn is_usable(text: &str, lost_letters: impl IntoIterator<Item = usize>) -> bool {
    !has_excess_lost_letters(lost_letters, text.len())
        && !has_excess_controls(text.as_bytes())
        && !has_excess_replacements(text)
}

/// The byte offsets of U+FFFD.
pub fn find_replacements(text: &str) -> impl Iterator<Item = usize> {
    memchr::memmem::find_iter(text.as_bytes(), "\u{FFFD}")
}

fn has_excess_lost_letters(offsets: impl IntoIterator<Item = usize>, text_length: usize) -> bool {
    let mut window = [0; MAX_LOST_LETTERS_PER_WINDOW];
    offsets.into_iter().enumerate().any(|(index, offset)| {
        let window_start = std::mem::replace(&mut window[index % window.len()], offset);
        index > text_length / MIN_BYTES_PER_LOST_LETTER
            || index >= window.len() && offset - window_start < WINDOW_BYTES
    })
}

/// True if more than half of the characters are U+FFFD, as after an earlier, failed conversion.
fn has_excess_replacements(text: &str) -> bool {
    let replacement_count = find_replacements(text).count();
    replacement_count >= MIN_REPLACEMENT_COUNT && replacement_count > text.chars().count() / 2
}

/// UTF-16 that is decoded as UTF-8 is full of NUL and other control bytes. Text that was converted
/// from PDF has some too, but far fewer.
pub fn has_excess_controls(bytes: &[u8]) -> bool {
    count_bytes(bytes, |byte| byte == 0) > 1 + bytes.len() / 40 || exceeds_control_ratio(bytes, 40)
}

/// For a file whose name does not identify it as text.
pub fn is_binary(bytes: &[u8]) -> bool {
    Encoding::for_bom(bytes).is_none() && exceeds_control_ratio(bytes, 2)
}

fn exceeds_control_ratio(bytes: &[u8], max_percent: usize) -> bool {
    let sample = &bytes[..bytes.len().min(SAMPLE_BYTES)];
    let is_control = |byte| byte < b' ' && !matches!(byte, b'\t'..=b'\r' | 0x1b);
    count_bytes(sample, is_control) > 1 + sample.len() * max_percent / 100
}

/// Sums blocks in `u8`, which compiles to vector code.
fn count_bytes(bytes: &[u8], predicate: impl Fn(u8) -> bool) -> usize {
    let sum_block = |block: &[u8]| block.iter().map(|&byte| u8::from(predicate(byte))).sum::<u8>();
    bytes.chunks(224).map(|block| usize::from(sum_block(block))).sum()
}
