//! The fast paths against the reference, on seeded random text.

use fastrand::Rng;

use super::{reference, samples};
use crate::analysis::{Gram, Grams, Words};

const PLAIN: &str = "aeinstAZz09     ,.\n-@[`{/:";
const AWKWARD: &str = "-‐ \r\n\t\0\u{ad}\u{ad}\u{200b}\u{301}\u{a0}’—\u{fffd}ßﬃﷺνυηλоЖ７한\u{1161}\
    中𠀀㍿かｶﾞ\u{3099}ก\u{e49}ำ𝐀क\u{93f}";

/// Stretches of plain ASCII, of awkward characters, of real sentences and of one character.
fn random_text(rng: &mut Rng, stretches: usize) -> String {
    let plain: Vec<char> = PLAIN.chars().collect();
    let mixed: Vec<char> = PLAIN.chars().chain(AWKWARD.chars()).collect();
    let mut text = String::new();
    for _ in 0..rng.usize(..=stretches) {
        let length = rng.usize(..100);
        match rng.u8(..8) {
            0..3 => text.extend((0..length).filter_map(|_| rng.choice(&plain))),
            3..5 => text.extend((0..length / 2).filter_map(|_| rng.choice(&mixed))),
            5 => text.extend(rng.choice(samples::ALL).unwrap().chars().skip(length)),
            6 => text.extend(std::iter::repeat_n(rng.choice(&mixed).unwrap(), length)),
            _ => text.extend((0..length / 10).map(|_| rng.char(..'\u{20000}'))),
        }
    }
    text
}

fn grams(text: &str) -> Vec<(usize, Gram)> {
    let mut grams = Vec::new();
    Grams::Words.for_each(text, |position, gram| grams.push((position as usize, gram)));
    grams
}

#[test]
fn words_and_anchors_equal_the_reference() {
    let mut rng = Rng::with_seed(1);
    for round in 0..2000 {
        let text = random_text(&mut rng, if round % 100 == 0 { 1000 } else { 8 });
        let (words, expected) = (Words::new(&text), reference::words(&text));
        assert_eq!(words.len(), expected.len(), "{text:?}");
        for (index, expected) in expected.iter().enumerate() {
            let (span, size) = (words.span(index), words.size(index..index + 1));
            assert_eq!((words.at(span.start), words.at(span.end)), (index, index + 1));
            assert_eq!(words.at_or_after(index.saturating_sub(round % 20), span.end), index + 1);
            let word = reference::Word { span, folded: words.word(index).to_vec(), size };
            assert_eq!(&word, expected, "{text:?}");
            assert_eq!(words.prefix(index), reference::prefix(expected));
        }
        let mut anchors = Vec::new();
        words.for_each_anchor(|index, gram| anchors.push((index, gram)));
        assert_eq!(anchors, reference::anchors(&expected), "{text:?}");
        anchors.iter_mut().for_each(|(index, _)| *index = words.span(*index).start);
        assert_eq!(grams(&text), anchors, "{text:?}");
    }
}

#[test]
fn a_slice_cut_anywhere_gives_the_right_gram_or_asks_for_more() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..400 {
        let text = random_text(&mut rng, 6);
        for (position, gram) in grams(&text) {
            let rest = &text.as_bytes()[position..];
            assert_eq!(Grams::Words.at(rest, true), Ok(gram), "{:?}", &text[position..]);
            for cut in 0..=rest.len().min(100) {
                let found = Grams::Words.at(&rest[..cut], false);
                assert_eq!(found.unwrap_or(gram), gram, "{cut} of {:?}", &text[position..]);
            }
        }
    }
}

#[test]
fn a_gram_alone_decides_whether_its_word_is_an_anchor() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..200 {
        let text = random_text(&mut rng, 5);
        let (words, all) = (Words::new(&text), grams(&text));
        for index in (0..words.len()).filter(|&index| words.gram(index).is_some()) {
            let last = (index..).find(|&last| words.folded(index..last + 1).len() >= 16).unwrap();
            let alone = &text[words.span(index).start..words.span(last).end];
            let anchor = all.iter().find(|(position, _)| *position == words.span(index).start);
            let first = grams(alone).into_iter().find(|&(position, _)| position == 0);
            assert_eq!(first.map(|found| found.1), anchor.map(|found| found.1), "{alone:?}");
        }
    }
}

#[test]
fn sixty_four_bytes_are_enough_in_ordinary_text() {
    for text in samples::ALL.map(str::to_owned).into_iter().chain(["я".repeat(999)]) {
        let grams = grams(&text);
        assert!(grams.len() >= 10, "{text}");
        for (position, gram) in grams {
            let end = text.len().min(position + 64);
            let found = Grams::Words.at(&text.as_bytes()[position..end], end == text.len());
            assert_eq!(found, Ok(gram), "{}", &text[position..]);
        }
    }
}

#[test]
fn invalid_utf8_leaves_the_gram_before_it_alone() {
    let mut rng = Rng::with_seed(4);
    let valid = "un été à la mer du Nord ";
    for _ in 0..20_000 {
        let noise: Vec<u8> = (0..rng.usize(..90)).map(|_| rng.u8(..)).collect();
        // Noise alone may give anything, but must not panic.
        let _ = Grams::Words.at(&noise, rng.bool());
        let gram = Grams::Words.at(&[valid.as_bytes(), &noise].concat(), rng.bool());
        assert_eq!(gram.map(Gram::to_le_bytes), Ok(*b"un ete a la mer "));
    }
}

#[test]
fn byte_grams_are_the_text_itself() {
    let text = samples::RUSSIAN;
    let mut count = 0;
    Grams::Bytes.for_each(text, |position, gram| {
        assert_eq!(position as usize, count);
        assert_eq!(gram.to_le_bytes(), text.as_bytes()[count..count + 16]);
        assert_eq!(Grams::Bytes.at(&text.as_bytes()[count..], false), Ok(gram));
        count += 1;
    });
    assert_eq!(count, text.len() - 15);
}
