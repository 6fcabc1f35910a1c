//! The FastDocode paper's algorithms: a sampled comparison of word n-grams selects the pairs, and
//! word bigrams locate their passages.
//!
//! The stored text of the index is read once per 64 MiB of queries. The paper does not join
//! passages, so a copy with shuffled sentences is reported as several. It does not specify these
//! details:
//!
//! | Detail | Choice |
//! |---|---|
//! | Stop words | A list of English function words. Other languages keep all their words. |
//! | The term-frequency order | By the sum of the words' counts in the document, rarest last. Ties are alphabetical. |
//! | The θ1 test | The samples of the two documents share θ1 distinct n-grams. |
//! | The θ2 test, and `sw` | θ2 is below θ1, so a global test would be redundant. It is local: θ2 shared n-grams follow each other in the source, each at most `sw` positions after the previous one. |
//! | SimParalell | The same test with K as θ2, and no sampling. The thread count is the paper's c. |
//! | The bigrams that start a search | Those without a stop word, at their first 8 positions in the source, since trying all would take quadratic time. The longest result is kept. |
//! | XMATCH | A bigram of the step is shared if the source has it within St/2 words of the diagonal. The boundary moves to where the shared words most exceed Pe, and the diagonal moves by the median shift. |
//! | FindOffsetLength 1 and 2 | Interpreted as the reworded and the textual search: first the steps, then the equal words beyond each boundary. The steps go forwards first, then backwards from the end of the first step. |
//! | The words that are removed | Those of reported passages, on both sides. A failed search removes none. |
//! | Equality of n-grams | Equal hashes of 64 bits, or of 31 bits inside a step |

mod extend;
mod profile;
mod screen;
pub mod search;
mod stop_words;
