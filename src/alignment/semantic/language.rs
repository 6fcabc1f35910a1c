//! Whether two aligned passages are in different languages.

use foldhash::HashSet;

use crate::analysis::Words;

/// Two passages with the same meaning and language share more of their ordinary words than this
/// percentage, if only their function words.
const MAX_TRANSLATION_OVERLAP_PERCENT: usize = 15;

/// A translation needs less evidence than a paraphrase, so two tests must agree. The first alone
/// accepts two lists of keywords, and the second alone two texts with many names and formulas.
pub fn is_translation(query: &str, target: &str) -> bool {
    !has_shared_vocabulary(query, target)
        && whatlang::detect_lang(query) != whatlang::detect_lang(target)
}

/// Names and numbers are left out, since a translation keeps them.
fn has_shared_vocabulary(query: &str, target: &str) -> bool {
    let (query_words, target_words) = (Words::new(query), Words::new(target));
    let vocabulary: HashSet<_> = (0..target_words.len()).map(|it| target_words.word(it)).collect();
    let is_ordinary = |&word: &usize| {
        query[query_words.span(word)].starts_with(|it: char| !it.is_uppercase() && !it.is_numeric())
    };
    let ordinary = (0..query_words.len()).filter(is_ordinary);
    let shared = ordinary.clone().filter(|&word| vocabulary.contains(query_words.word(word)));
    100 * shared.count() >= MAX_TRANSLATION_OVERLAP_PERCENT * ordinary.count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_shared_words_do_not_make_a_translation() {
        let english = "The harbour was dredged in the spring, and the first ships arrived in June.";
        let german =
            "Der Hafen wurde im Frühjahr ausgebaggert, und die ersten Schiffe kamen im Juni.";
        let keywords = "Dredging harbours, something worth thinking about, brings shipping \
            growth through everything that those thriving neighbourhoods might otherwise have \
            thought they would never achieve without their weather changing.";
        assert!(is_translation(german, english) && is_translation(english, german));
        assert!(!is_translation(keywords, english));
    }
}
