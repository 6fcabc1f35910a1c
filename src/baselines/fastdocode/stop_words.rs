//! English function words.

use std::sync::LazyLock;

use crate::analysis::Words;
use crate::baselines::table::{Table, hashes};

const STOP_WORDS: &str = "\
    a an the this that these those each every some any no all both other such same own \
    i me my myself we us our ourselves you your yourself he him his himself she her herself \
    it its itself they them their themselves who whom whose which what \
    am is are was were be been being have has had having do does did \
    can could may might must shall should will would \
    about above after against among at before below between by down during for from in into \
    of off on onto out over through to under until up upon with within without \
    and but or nor so yet as because if since than though unless when where whether while why how \
    again also here there then now not only too very just more most s t";

/// Folded as any text is, so that they compare equal.
static TABLE: LazyLock<Table> =
    LazyLock::new(|| Table::new(hashes(&Words::new(STOP_WORDS), 1).zip(0..).collect()));

/// Whether the word with this hash is one.
#[inline]
pub fn is_stop_word(hash: u64) -> bool {
    !TABLE.get(hash).is_empty()
}
