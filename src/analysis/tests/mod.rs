mod flags;
mod folding;
mod properties;
mod reference;
mod samples;
