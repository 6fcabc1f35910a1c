//! Choosing the symbols of an FSST table for a sample of text.
//!
//! Each round encodes the sample, keeps the most used symbols, and proposes the most frequent pairs
//! of tokens, as in byte-pair encoding. The trainer of the `fsst` crate has five rounds and a sample
//! of 16 KiB; its tables give 3% more bytes for English and 8% more for Chinese.

use std::cmp::Reverse;

use fsst::{Compressor, CompressorBuilder, Symbol};

use super::symbols::{ESCAPE, MAX_SYMBOL_BYTES, SymbolTable, TOKEN_COUNT, get_token};

/// Less text than this cannot repay a table's bytes and its training.
const MIN_SAMPLE_BYTES: usize = 4 << 10;
const MAX_SAMPLE_BYTES: usize = 64 << 10;
const SAMPLE_CHUNK_BYTES: usize = 256;

const ROUND_COUNT: usize = 12;
const PROPOSALS_PER_ROUND: usize = 40;
const MIN_PAIR_COUNT: u32 = 3;

/// A symbol table, with the lookup tables that encode with it.
pub struct TextEncoder {
    pub table: SymbolTable,
    compressor: Compressor,
}

impl TextEncoder {
    /// Returns `None` if `texts` are too short.
    pub fn train(texts: &[&[u8]]) -> Option<Self> {
        if texts.iter().map(|text| text.len()).sum::<usize>() < MIN_SAMPLE_BYTES {
            return None;
        }
        let sample = select_sample(texts);
        let mut encoder = Self::from_candidates(Vec::new());
        let mut pair_counts = vec![0; TOKEN_COUNT * TOKEN_COUNT];
        for round in 1..=ROUND_COUNT {
            // The last round only refills the codes of symbols that earlier proposals made useless.
            let proposal_count = if round < ROUND_COUNT { PROPOSALS_PER_ROUND } else { 0 };
            let candidates = encoder.score_candidates(&sample, proposal_count, &mut pair_counts);
            encoder = Self::from_candidates(candidates);
        }
        Some(encoder)
    }

    /// Encodes each of `blocks` on its own. Returns the codes, and the end of each block's codes.
    pub fn encode_blocks(&self, blocks: &[&[u8]]) -> (Vec<u8>, Vec<u64>) {
        let (mut codes, mut ends) = (Vec::new(), Vec::new());
        self.compressor.compress_bulk_into::<{ Compressor::DEFAULT_BULK_LANES }>(
            blocks, &mut codes, &mut ends,
        );
        (codes, ends)
    }

    /// Returns (score, symbol) pairs. `pair_counts` is all zeros, before and after.
    fn score_candidates(
        &self,
        sample: &[&[u8]],
        proposal_count: usize,
        pair_counts: &mut [u32],
    ) -> Vec<(u32, Vec<u8>)> {
        let (codes, _) = self.encode_blocks(sample);
        let (mut token_counts, mut pairs) = ([0; TOKEN_COUNT], Vec::new());
        let (mut previous_byte, mut previous_token) = (0, usize::from(ESCAPE));
        for byte in codes {
            let token = get_token(std::mem::replace(&mut previous_byte, byte), byte);
            if byte != ESCAPE {
                let pair = std::mem::replace(&mut previous_token, token) * TOKEN_COUNT + token;
                token_counts[token] += 1;
                pair_counts[pair] += 1;
                pairs.extend((pair_counts[pair] == MIN_PAIR_COUNT).then_some(pair));
            }
        }
        let get_symbols = |pair: usize| {
            [pair / TOKEN_COUNT, pair % TOKEN_COUNT].map(|it| self.table.get_symbol(it))
        };
        pairs.retain(|&pair| {
            get_symbols(pair).map(<[u8]>::len).iter().sum::<usize>() <= MAX_SYMBOL_BYTES
        });
        pairs.sort_unstable_by_key(|&pair| (Reverse(pair_counts[pair]), pair));
        let proposals = pairs.iter().take(proposal_count);
        let mut candidates: Vec<_> =
            proposals.map(|&pair| (pair_counts[pair], get_symbols(pair).concat())).collect();
        for (token, count) in token_counts.into_iter().enumerate().filter(|&(_, count)| count > 0) {
            let symbol = self.table.get_symbol(token);
            // Without its own symbol, a single byte costs an escape.
            candidates.push((if symbol.len() == 1 { 2 * count } else { count }, symbol.to_vec()));
        }
        pair_counts.fill(0);
        candidates
    }

    fn from_candidates(mut candidates: Vec<(u32, Vec<u8>)>) -> Self {
        candidates.sort_unstable_by(|a, b| b.cmp(a));
        let (mut builder, mut symbols) = (CompressorBuilder::new(), Vec::new());
        for (_, bytes) in candidates {
            // The crate takes trailing zero bytes for padding, and rejects symbols whose hashes collide.
            let symbol =
                Symbol::from_slice(&std::array::from_fn(|it| *bytes.get(it).unwrap_or(&0)));
            if symbols.len() < ESCAPE.into()
                && !symbols.contains(&symbol)
                && builder.insert(symbol, symbol.len())
            {
                symbols.push(symbol);
            }
        }
        let compressor = builder.build();
        let get_bytes = |symbol: &Symbol| symbol.to_u64().to_le_bytes()[..symbol.len()].to_vec();
        Self {
            table: SymbolTable::new(compressor.symbol_table().iter().map(get_bytes)),
            compressor,
        }
    }
}

/// Evenly spaced chunks of each text. A long text has no more weight than a medium one, so that one
/// unusual book does not decide the table.
fn select_sample<'a>(texts: &[&'a [u8]]) -> Vec<&'a [u8]> {
    let max_text_bytes = (MAX_SAMPLE_BYTES / texts.len()).max(MIN_SAMPLE_BYTES);
    let select_chunks = |text: &&'a [u8]| {
        text.chunks(SAMPLE_CHUNK_BYTES).step_by(text.len().div_ceil(max_text_bytes).max(1))
    };
    let chunks: Vec<_> = texts.iter().flat_map(select_chunks).collect();
    let byte_count: usize = chunks.iter().map(|chunk| chunk.len()).sum();
    chunks.into_iter().step_by((byte_count / MAX_SAMPLE_BYTES).max(1)).collect()
}
