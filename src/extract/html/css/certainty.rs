//! Three-valued logic for selectors and media queries.

/// Whether a condition holds. Conjunction is `min`, and disjunction is `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    Never,
    Maybe,
    Always,
}

impl From<bool> for Certainty {
    fn from(is_true: bool) -> Self {
        if is_true { Self::Always } else { Self::Never }
    }
}

impl std::ops::Not for Certainty {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Never => Self::Always,
            Self::Maybe => Self::Maybe,
            Self::Always => Self::Never,
        }
    }
}
