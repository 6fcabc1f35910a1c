//! The two papers: their kernels, methods, plot and measures.

mod eval;
mod methods;
mod plot;
mod rank;
