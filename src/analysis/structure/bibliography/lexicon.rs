//! Words that distinguish reference entries from prose.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::analysis::structure::simd::load_padded;

#[derive(Clone, Copy, PartialEq)]
pub enum WordClass {
    /// A pronoun, an auxiliary verb or a subordinating conjunction: frequent in sentences and rare
    /// in titles.
    Clause,
    Article,
    /// A conjunction or a particle in a list of names.
    Connector,
    /// A capitalized word in the name of a journal, a conference or a publisher.
    Venue,
    /// A word that names a field of an entry, in either case.
    Field,
    /// As `Field`, but only with a period, which then does not end the sentence.
    Abbreviation,
    Month,
}

const WORDS: &[(WordClass, &str)] = &[
    (
        WordClass::Clause,
        "is are was were be been has have had would could should will may might must can cannot \
         did does we he she it they them him his her their our us this these those that which who \
         whom there but because although though however therefore thus also than then so such if \
         while where whereas not very said its my me \
         ist sind wurde wurden wird werden hat haben hatte wir sie er es sich dass nicht auch aber \
         diese dieser kann \
         est sont était étaient ont été nous il elle ils qui que qu'il cette ces ne pas mais avait \
         fue eran está están ha han había pero se esta este estos muy porque \
         foi são não é mas è sono che questo questa anche \
         zijn werd wordt worden heeft dat niet maar \
         что это был была было были он она они мы не но который которые которая также является",
    ),
    (WordClass::Article, "the a an"),
    (
        WordClass::Connector,
        "and und et y e и і och og en ve dan al van von der den de del della da di du dos la le \
         bin ter others jr др",
    ),
    (
        WordClass::Venue,
        "proceedings technical journal conference workshop symposium transactions press publishers \
         publishing publications review letters annals advances bulletin quarterly magazine \
         ieee acm springer elsevier wiley routledge penguin sage blackwell books corr lncs siam \
         verlag zeitschrift revue revista rivista presses éditions editions editorial editora \
         ediciones editore издательство вестник журнал наука",
    ),
    (
        WordClass::Field,
        "pages volume editors edition preprint thesis dissertation phd isbn issn doi arxiv url \
         retrieved accessed pp vol eds edn hrsg",
    ),
    (
        WordClass::Abbreviation,
        "p no ed proc conf int intl trans rev rep tech univ natl acad sci soc assoc res phys chem \
         biol med comput syst lett ann symp aufl bd núm pág págs с т вып изд",
    ),
    (
        WordClass::Month,
        "january february march april june july august september october november december \
         jan feb mar apr jun jul aug sep sept oct nov dec",
    ),
];

/// The 24 little-endian bytes of a lowercase word, padded with zeros. Integers are hashed and
/// compared without a branch on the length.
pub type WordKey = (u128, u64);

/// Returns the key of the lowercase `word`, unless it is longer than any word of the lexicon.
pub fn make_key(word: &str) -> Option<WordKey> {
    let low = load_padded(word.as_bytes());
    let high = word.as_bytes().get(16..).map_or([0; 8], load_padded);
    (word.len() <= 24).then_some((u128::from_le_bytes(low), u64::from_le_bytes(high)))
}

static CLASSES: LazyLock<HashMap<WordKey, WordClass>> = LazyLock::new(|| {
    let pair_words = |&(class, words): &(WordClass, &'static str)| {
        words
            .split_ascii_whitespace()
            .map(move |word| (make_key(word).expect("each word fits in a key"), class))
    };
    WORDS.iter().flat_map(pair_words).collect()
});

#[inline]
pub fn get_word_class(key: &WordKey) -> Option<WordClass> {
    CLASSES.get(key).copied()
}
