//! What folding ignores, what it keeps apart, and that it never changes.

use std::collections::HashSet;

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::samples;
use crate::analysis::{Gram, Grams, WORD_SIZE, Words, key};

fn fold(text: &str) -> Vec<u8> {
    let words = Words::new(text);
    words.folded(0..words.len()).to_vec()
}

#[track_caller]
fn assert_same(plain: &str, disguised: &str) {
    assert!(!fold(plain).is_empty());
    assert_eq!(fold(plain), fold(disguised), "{plain:?} and {disguised:?}");
}

fn spans(text: &str) -> Vec<&str> {
    let words = Words::new(text);
    (0..words.len()).map(|index| &text[words.span(index)]).collect()
}

#[test]
fn latin_text_folds_to_small_ascii() {
    assert_eq!(fold("  “Œuvre”, well-known: l’été 1987-88!"), b"oeuvre wellknown l ete 1987 88 ");
    assert_eq!(fold("?! …"), b"");
}

#[test]
fn case_spacing_and_invisible_characters_change_nothing() {
    for text in samples::ALL {
        assert_same(text, &text.to_uppercase());
        assert_same(text, &text.to_lowercase());
        for space in ["\r\n", "\u{a0}", " \t ", ", ", "\u{200b} ", "\u{3000}"] {
            assert_same(text, &text.replace(' ', space));
        }
        for invisible in ["\u{ad}", "\u{200b}", "\u{200d}", "\u{2060}", "\u{feff}"] {
            assert_same(text, &text.replace("", invisible));
        }
    }
}

#[test]
fn text_without_spaces_may_be_broken_anywhere() {
    for text in [samples::CHINESE, samples::JAPANESE, samples::THAI] {
        assert_same(text, &text.replace("", "\r\n "));
    }
}

#[test]
fn other_forms_of_a_word_fold_alike() {
    for (plain, disguised) in [
        ("Straße", "STRASSE"),
        ("strasse", "STRAẞE"),
        ("İstanbul ılık", "istanbul ILIK"),
        ("οδός", "ΟΔΟΣ"),
        ("office flow", "oﬃce ﬂow"),
        ("Word 42", "Ｗｏｒｄ　４２"),
        ("Word 42", "𝐖𝑜𝓇𝕕 𝟜𝟚"),
        ("42 42 42", "٤٢ ۴۲ ४२"),
        ("Acme", "Ⓐcme™"),
        ("été Việt", "e\u{301}te\u{301} Vie\u{323}\u{302}t"),
        ("ёжик мой", "е\u{308}жик мои\u{306}"),
        ("ガイドブック、パーク", "ｶﾞｲﾄﾞﾌﾞｯｸ､ﾊﾟｰｸ"),
        ("がぱ", "か\u{3099}は\u{309a}"),
        ("人文", "\u{2f08}\u{2f42}"),
        ("更", "\u{f901}"),
        ("한국어", "\u{1112}\u{1161}\u{11ab}\u{1100}\u{116e}\u{11a8}\u{110b}\u{1165}"),
        ("น้ำ", "น้\u{e4d}\u{e32}"),
        ("\u{95b}रा", "ज\u{93c}रा"),
        ("سلام الله", "\u{feb3}\u{fefc}\u{fee1} \u{fdf2}"),
        ("كتب", "كَتَـــبَ"),
        ("שלום", "שָׁלוֹם"),
    ] {
        assert_same(plain, disguised);
    }
}

#[test]
fn a_hyphen_joins_letters_however_the_lines_are_wrapped() {
    for joint in ["-", "‐", "-\n", "-\r\n    ", "- \n\n", "- ", "\u{ad}\n", "\u{ad}\r\n  "] {
        assert_same("example", &format!("exam{joint}ple"));
        assert_same("пример", &format!("при{joint}мер"));
    }
    for gap in [" - ", "--", "—", "–", " -\n", "\u{ad} "] {
        assert_same("one two", &format!("one{gap}two"));
    }
    assert_same("1987–88", "1987-88");
}

#[test]
fn undecodable_punctuation_gives_the_same_words() {
    let text = samples::ENGLISH;
    assert_same(text, &text.replace(|c: char| !c.is_ascii(), "\u{fffd}"));
    assert_same(text, &text.replace('’', "'"));
}

#[test]
fn look_alikes_fold_to_latin_letters() {
    for (latin, others) in [
        ("aceijopsxyABCEHIJKMOPSTXY", "асеіјорѕхуАВСЕНІЈКМОРЅТХУ"),
        ("aciopABEHIKMNOPTXYZ", "αϲιορΑΒΕΗΙΚΜΝΟΡΤΧΥΖ"),
    ] {
        let swap = |c| latin.chars().zip(others.chars()).find(|pair| pair.0 == c);
        for text in [samples::ENGLISH.to_owned(), samples::ENGLISH.to_uppercase()] {
            let disguised: String = text.chars().map(|c| swap(c).map_or(c, |p| p.1)).collect();
            assert_same(&text, &disguised);
        }
        assert_same(latin, others);
    }
    assert_same("very much given Now You", "νerγ mυch giνeη Νow Υou");
    assert_same("привет νόμος", "пpивeт νόμoς");
    assert_ne!(fold("modern"), fold("modem"));
}

#[test]
fn the_letters_of_one_alphabet_stay_apart_in_one_byte() {
    let range = |first, last| (first..=last).collect::<String>();
    for alphabet in [
        "абвгдежзиклмнопрстуфхцчшщъыьэюяієђјљњћџ".to_owned(),
        "αβγδεζηθικλμνξοπρστυφχψω".to_owned(),
        "ابتثجحخدذرزسشصضطظعغفقكلمنهويءةپچژگٹڈڑںھہے".to_owned(),
        range('א', 'ת'),
        range('अ', 'न') + &range('\u{93e}', '\u{94d}'),
        range('ก', 'ฮ'),
        range('\u{1100}', '\u{1112}') + &range('\u{1161}', '\u{1175}'),
        "あいうえおかきくけこさしすせそたちつてとなにぬねのはひふへほまみむめもやゆよわをんー"
            .to_owned(),
    ] {
        let codes: HashSet<_> = alphabet.chars().map(|c| fold(&c.to_string())).collect();
        assert_eq!(codes.len(), alphabet.chars().count(), "{alphabet}");
        assert!(codes.iter().all(|code| code.len() == 2), "{alphabet}");
    }
    let han = range('\u{3400}', '\u{4dbf}') + &range('\u{4e00}', '\u{9fff}');
    assert_eq!(fold(&han).chunks(3).collect::<HashSet<_>>().len(), han.chars().count());
    assert_ne!(fold("कि"), fold("की"));
    assert_ne!(fold("กิ"), fold("กี"));
}

#[test]
fn a_span_covers_letters_and_marks() {
    assert_eq!(spans("(cafe\u{301}\u{200b}) ex-\n it-"), ["cafe\u{301}", "ex-\n it"]);
    assert_eq!(spans("हिन्दी में। 用Rust写 น้ำดี"), ["हिन्दी", "में", "用", "Rust", "写", "น้ำ", "ดี"]);
}

#[test]
fn characters_without_spaces_count_as_parts_of_a_word() {
    for one_word in ["word", "слово", "한국어", "中文", "ことば", "น้ำดื่ม"]
    {
        let words = Words::new(one_word);
        assert_eq!(words.size(0..words.len()), WORD_SIZE, "{one_word}");
    }
}

#[test]
fn an_endless_word_is_cut_into_pieces() {
    let words = Words::new(&"a".repeat(6400));
    assert_eq!((words.len(), words.word(99)), (100, &[b'a'; 64][..]));
    assert_eq!(Words::new(&format!("ก{}", "\u{e49}".repeat(999))).word(0).len(), 4);
}

/// If this fails, old indexes no longer match: undo the change, or make a new format version.
#[test]
fn folding_is_frozen() {
    let table = include_bytes!("../../../format-spec/folding.bin");
    let mut checksum = Xxh3::new();
    let text: String = ('\0'..=char::MAX).flat_map(|c| [c, 'a', c, 'b', ' ', c, ' ']).collect();
    let folded = fold(&text);
    Grams::Words.for_each(&text, |position, gram| {
        checksum.update(&position.to_le_bytes());
        checksum.update(&key(gram).to_le_bytes());
    });
    assert!(!folded.contains(&0));
    let sums =
        [xxh3_64(table), xxh3_64(&folded), checksum.digest()].map(|sum| format!("{sum:016x}"));
    assert_eq!(sums, ["748c2ee8bd223444", "b6a8367074d20584", "1763a3b6b90de127"]);
    assert_eq!(key(Gram::from_le_bytes(*b"ferry didn t lea")), 0x292B42B9);
}
