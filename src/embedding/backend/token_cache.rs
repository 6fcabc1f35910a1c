//! A cache of each word's tokens, since a lookup is many times faster than the tokenizer.

use std::cell::RefCell;

use prefetch_index::prefetch_index;
use xxhash_rust::xxh3::xxh3_64;
use zerocopy::FromZeros;

/// A thread's cache is direct-mapped, and takes 8 MB.
const SLOT_COUNT: usize = 1 << 18;

/// A word with more tokens is not cached.
const MAX_SLOT_TOKENS: usize = 5;

/// The slots of this many words are prefetched together.
const BATCH_WORDS: usize = 32;

#[derive(Clone, Copy, FromZeros)]
struct Slot {
    /// Of the word and the model. It is never 0, and one lookup in 2^45 finds another word's.
    hash: u64,
    token_count: u32,
    tokens: [u32; MAX_SLOT_TOKENS],
}

thread_local!(static SLOTS: RefCell<Vec<Slot>> = RefCell::new(
    Slot::new_vec_zeroed(SLOT_COUNT).expect("the cache has a fixed size")
));

/// Concatenates the tokens of the words of `text`. `append_tokens` appends those of one word.
pub fn tokenize_words(
    model_hash: u128,
    text: &str,
    mut append_tokens: impl FnMut(&str, &mut Vec<u32>),
) -> Vec<u32> {
    let salt = xxh3_64(&model_hash.to_le_bytes());
    let get_index = |hash: u64| (hash >> 32) as usize % SLOT_COUNT;
    SLOTS.with_borrow_mut(|slots| {
        let (mut words, mut batch) =
            (text.split_ascii_whitespace(), Vec::with_capacity(BATCH_WORDS));
        let mut tokens = Vec::with_capacity(text.len() / 2);
        loop {
            batch.extend(words.by_ref().take(BATCH_WORDS).map(|word| {
                let hash = (xxh3_64(word.as_bytes()) ^ salt) | 1;
                prefetch_index(&slots[..], get_index(hash));
                (word, hash)
            }));
            if batch.is_empty() {
                return tokens;
            }
            for (word, hash) in batch.drain(..) {
                let (slot, start) = (&mut slots[get_index(hash)], tokens.len());
                if slot.hash == hash {
                    // A copy of a fixed length needs no branch.
                    tokens.extend(slot.tokens);
                    tokens.truncate(start + slot.token_count as usize);
                    continue;
                }
                append_tokens(word, &mut tokens);
                if let Some(cached) = slot.tokens.get_mut(..tokens.len() - start) {
                    cached.copy_from_slice(&tokens[start..]);
                    (slot.hash, slot.token_count) = (hash, cached.len() as u32);
                }
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equals_tokenizing_each_word() {
        let mut random = fastrand::Rng::with_seed(1);
        for model_hash in (0..200u32).map(|round| round / 50) {
            let alphabet = &[' ', 'a', '\u{2}', 'é', '語', '\n', 'b'][..random.usize(2..=7)];
            let text: String = (0..300).map(|_| *random.choice(alphabet).unwrap()).collect();
            let encode = |word: &str| Vec::from_iter(word.chars().map(|it| it as u32 + model_hash));
            let actual = tokenize_words(model_hash.into(), &text, |word, tokens| {
                tokens.extend(encode(word));
            });
            let expected: Vec<_> = text.split_ascii_whitespace().flat_map(encode).collect();
            assert_eq!(actual, expected);
        }
    }
}
