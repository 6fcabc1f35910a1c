//! The linear map that gives token embeddings a mean of 0 and uncorrelated components.

use crate::embedding::{DIMENSIONS, compute_dot_product};

/// The fraction of the mean variance that is added to each variance. It bounds the amplification
/// of components that hardly vary.
const RIDGE: f64 = 0.01;

/// Cholesky whitening of the first [`DIMENSIONS`] components.
///
/// Unlike a basis of eigenvectors, it is continuous in its input. So two processors that round
/// differently compute nearly the same table, and can search each other's indexes.
pub struct Whitening {
    mean: Vec<f32>,
    /// The rows of the lower triangular factor of the covariance.
    factor: Vec<Vec<f32>>,
}

impl Whitening {
    /// `samples` are (embedding, weight) pairs.
    pub fn fit(samples: &[(Vec<f32>, f64)]) -> Self {
        let total_weight: f64 = samples.iter().map(|(_, weight)| weight).sum();
        let mut mean = vec![0.0; DIMENSIONS];
        for (sample, weight) in samples {
            for (mean, &value) in mean.iter_mut().zip(sample) {
                *mean += f64::from(value) * weight / total_weight;
            }
        }
        let mut rows: Vec<_> = (1..=DIMENSIONS).map(|length| vec![0.0; length]).collect();
        for (sample, weight) in samples {
            let centered: Vec<_> =
                sample.iter().zip(&mean).map(|(&value, mean)| f64::from(value) - mean).collect();
            for (row, value) in rows.iter_mut().zip(&centered) {
                let scale = value * weight / total_weight;
                row.iter_mut().zip(&centered).for_each(|(sum, other)| *sum += scale * other);
            }
        }
        let trace: f64 = rows.iter().flat_map(|row| row.last()).sum();
        let ridge = RIDGE * trace / DIMENSIONS as f64;
        for row in 0..DIMENSIONS {
            for column in 0..=row {
                let known: f64 = (0..column).map(|it| rows[row][it] * rows[column][it]).sum();
                let rest = rows[row][column] - known;
                rows[row][column] =
                    if row == column { (rest + ridge).sqrt() } else { rest / rows[column][column] };
            }
        }
        let narrow = |values: &Vec<f64>| values.iter().map(|&value| value as f32).collect();
        Self { mean: narrow(&mean), factor: rows.iter().map(narrow).collect() }
    }

    pub fn apply(&self, embedding: &[f32]) -> [f32; DIMENSIONS] {
        let mut whitened = [0.0; DIMENSIONS];
        for (index, row) in self.factor.iter().enumerate() {
            let known = compute_dot_product(&row[..index], &whitened[..index]);
            whitened[index] = (embedding[index] - self.mean[index] - known) / row[index];
        }
        whitened
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn centers_and_decorrelates_its_samples() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut generate_sample = || {
            let shared = random.f32();
            ((0..DIMENSIONS).map(|_| 3.0 + shared + random.f32()).collect(), 2.0)
        };
        let samples: Vec<(Vec<f32>, f64)> = (0..600).map(|_| generate_sample()).collect();
        let whitening = Whitening::fit(&samples);
        let whitened: Vec<_> = samples.iter().map(|(sample, _)| whitening.apply(sample)).collect();
        let compute_mean =
            |get: &dyn Fn(&[f32; DIMENSIONS]) -> f32| whitened.iter().map(get).sum::<f32>() / 600.0;
        for (row, column) in [(0, 1), (7, 100), (254, 255)] {
            assert!(compute_mean(&|it| it[row]).abs() < 1e-3);
            assert!(compute_mean(&|it| it[row] * it[column]).abs() < 0.02);
            assert!((compute_mean(&|it| it[column] * it[column]) - 1.0).abs() < 0.08);
        }
    }
}
