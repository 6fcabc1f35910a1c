//! The method of the ENCOPLOT paper.
//!
//! The documents of one run compete for each source, so with more than `top` documents, a result
//! can depend on the other documents. The paper does not specify these details:
//!
//! | Detail | Choice |
//! |---|---|
//! | The average that must stay above 0.5 | The smoothed score over the whole group so far. The group grows by one point on each side in turn. |
//! | Smoothing | The mean of 16 steps centred on the point, recomputed after a group is removed |
//! | "No jumps longer than 512 in any 16 steps" | Points that are 16 apart are at most 512 bytes apart in the source. |
//! | The largest group | The group with the most points |
//! | The centre of a group | Its median in the suspicious document |
//! | Lengths | From the start of the first n-gram to the end of the last. A group and its shrinking are measured in the source, and the final minimum of 256 applies to both sides. |
//! | The points that are removed | The whole group, whether it was accepted or rejected |
//! | Randomness | The generator is reseeded for each pair, so `compare` and `query` agree on any number of threads. |
//! | Ties in the top 51 | Ordered by id. A document's own entry is not ranked. |

pub mod clustering;
pub mod contiguity;
pub mod point;
pub mod search;
