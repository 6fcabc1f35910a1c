//! Monotone alignment of the tokens of two sentences, by the similarity of their static embeddings.
//!
//! A rewording keeps the order of most of its ideas even where it changes their words. Two
//! independent sentences on one topic have similar words, but seldom in the same order.

use wide::{i16x16, i32x8};

use super::parameters::SemanticParameters;
use crate::embedding::{DIMENSIONS, Model};

/// The weights of one sentence's tokens.
pub struct TokenWeights {
    pub weights: Vec<f32>,
    pub total_weight: f32,
    /// The token count, reduced where words have many tokens, which are not independent evidence.
    pub length: f32,
}

/// A query token and a target token with similar embeddings.
#[derive(Clone, Copy, Debug)]
pub struct TokenMatch {
    pub query: u32,
    pub target: u32,
    pub gain: f32,
}

/// A token's embedding, widened so that a dot product is one multiply-add for each pair of lanes.
struct TokenVector {
    components: [i16; DIMENSIONS],
    inverse_norm: f32,
}

impl TokenVector {
    fn new(row: &[i8]) -> Self {
        let mut components = [0; DIMENSIONS];
        components.iter_mut().zip(row).for_each(|(wide, &narrow)| *wide = narrow.into());
        let squared_norm = compute_product(&components, &components).max(1);
        Self { components, inverse_norm: (squared_norm as f32).sqrt().recip() }
    }
}

#[inline]
fn compute_product(first: &[i16; DIMENSIONS], second: &[i16; DIMENSIONS]) -> i32 {
    let lanes = first.as_chunks().0.iter().zip(second.as_chunks().0);
    let products = lanes.map(|(&a, &b)| i16x16::from_array(a).dot(i16x16::from_array(b)));
    products.fold(i32x8::ZERO, |sum, product| sum + product).reduce_add()
}

/// The matches between a query sentence and a target sentence. Each gains up to both tokens' weights.
pub fn find_token_matches(
    model: &Model,
    [query, target]: [(&[u32], &TokenWeights); 2],
    params: &SemanticParameters,
) -> Vec<TokenMatch> {
    let read_vector = |&token: &u32| TokenVector::new(model.get_token_vector(token));
    let (targets, mut matches) = (Vec::from_iter(target.0.iter().map(read_vector)), Vec::new());
    for (row, first) in query.0.iter().map(read_vector).enumerate() {
        for (column, second) in targets.iter().enumerate() {
            let product = compute_product(&first.components, &second.components) as f32;
            let excess =
                product * first.inverse_norm * second.inverse_norm - params.min_token_cosine;
            if excess > 0.0 {
                let weight = query.1.weights[row] + target.1.weights[column];
                let gain = weight * (excess / params.token_cosine_range).min(1.0);
                matches.push(TokenMatch { query: row as u32, target: column as u32, gain });
            }
        }
    }
    matches
}

/// The greatest total gain of a subset of `matches` that is strictly increasing on both sides.
pub fn align_tokens(matches: &mut [TokenMatch]) -> f32 {
    // With descending targets, no match follows another one of the same query token.
    matches.sort_unstable_by_key(|it| u64::from(it.query) << 32 | u64::from(!it.target));
    let target_count = matches.iter().map(|it| it.target as usize + 1).max().unwrap_or(0);
    let mut prefix_gains = vec![0.0_f32; target_count + 1];
    for &TokenMatch { target, gain, .. } in &*matches {
        let total = prefix_gains[target as usize] + gain;
        for best in &mut prefix_gains[target as usize + 1..] {
            *best = if total > *best { total } else { *best };
        }
    }
    prefix_gains[target_count]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equals_the_dense_recurrence() {
        const SIZE: usize = 9;
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let (mut matches, mut table) = (Vec::new(), [[0.0_f32; SIZE + 1]; SIZE + 1]);
            let density = random.f32();
            for (row, column) in (0..SIZE).flat_map(|row| (0..SIZE).map(move |it| (row, it))) {
                let gain = if random.f32() < density { f32::from(random.u8(1..9)) } else { 0.0 };
                let (query, target) = (row as u32, column as u32);
                matches.extend((gain > 0.0).then_some(TokenMatch { query, target, gain }));
                table[row + 1][column + 1] = (table[row][column] + gain)
                    .max(table[row][column + 1])
                    .max(table[row + 1][column]);
            }
            random.shuffle(&mut matches);
            assert_eq!(align_tokens(&mut matches), table[SIZE][SIZE]);
        }
    }
}
