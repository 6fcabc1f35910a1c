//! Which disguises are listed.

use super::samples;
use crate::analysis::{Disguise, disguises};

fn listed(text: &str, wanted: Disguise) -> Vec<&str> {
    let found = disguises(text);
    assert!(found.iter().all(|(disguise, _)| *disguise == wanted), "{found:?}");
    found.into_iter().map(|(_, range)| &text[range]).collect()
}

#[test]
fn ordinary_text_raises_nothing() {
    let others = [
        "\u{feff}A gap of 5 μm, or 5 µm, at 3 kΩ gives α = 0.05, Δx = hν and p = ρgh.",
        "TNFα, IFN-γ, NF-κB and IκB bind the α-helix.",
        "The Greek phrase ο λόγος and the Russian а теперь are quoted here.",
        "Fine 👩\u{200d}🔬 👍🏽 ❤\u{fe0f}\u{200d}🔥 1\u{fe0f}\u{20e3} ℹ\u{fe0f} 🏴\u{e0067}\u{e0062}\u{e007f}",
        "ខ្ញុំ\u{200b}ទៅ\u{200b}ផ្សារ",
        "\u{202b}שלום\u{202c} PDF\u{200e} עולם",
        "葛\u{e0100}城",
        "a broken exam\u{ad}\nple",
        "А. С. О.",
    ];
    for text in samples::ALL.into_iter().chain(others) {
        assert_eq!(disguises(text), [], "{text}");
        assert_eq!(disguises(&text.replace(' ', "\n")), [], "{text}");
    }
}

#[test]
fn words_of_mixed_scripts_are_listed() {
    let text = "The fеrry, Τhe pαper and the bοat; он сказал пpивет.";
    assert_eq!(listed(text, Disguise::LookAlike), ["fеrry", "Τhe", "pαper", "bοat", "пpивет"]);
}

#[test]
fn whole_words_of_look_alikes_are_listed_amid_latin_text() {
    let text = "She made а сору of ΤΗΕ letter.";
    assert_eq!(listed(text, Disguise::LookAlike), ["а", "сору", "ΤΗΕ"]);
    let far_from_russian = [samples::RUSSIAN, samples::ENGLISH, text, samples::ENGLISH, "ещё"];
    assert_eq!(listed(&far_from_russian.join(" "), Disguise::LookAlike), ["а", "сору", "ΤΗΕ"]);
}

#[test]
fn ignores_greek_symbols_in_formulas() {
    let formulas = [
        "We define the step as y = Proxαf(x) and bound the error by Ckρk for every iteration.",
        "The mapping proxτg+δC is firmly nonexpansive.",
        "We compute Proxαf one element at a time. In closed form, Proxαf(x) is a root.",
        "Take the sum of ckxαk1 over all terms.",
        "The quantity αΣKΣαΣ is bounded, and so is the matrix Υ that it defines.",
        "The covariance is λ − εzxεzy in that model.",
    ];
    for text in formulas {
        assert_eq!(disguises(text), [], "{text}");
    }
}

#[test]
fn lists_disguised_words_in_documents_with_formulas() {
    let text = "Let x = 2 be the vаlue, and y = 3 the bοund. We then show that the pαper is right.";
    assert_eq!(listed(text, Disguise::LookAlike), ["vаlue", "bοund", "pαper"]);
}

#[test]
fn runs_of_invisible_characters_are_listed() {
    let text = "fer\u{200b}\u{200c}ry ca\u{ad}ptain \u{feff}da\u{200d}wn ту\u{200e}ман o\u{fe0f}f";
    let expected = ["\u{200b}\u{200c}", "\u{ad}", "\u{feff}", "\u{200d}", "\u{200e}", "\u{fe0f}"];
    assert_eq!(listed(text, Disguise::Invisible), expected);
}

#[test]
fn both_kinds_come_in_order() {
    let found = disguises("a\u{200b} f\u{200b}оg");
    let (look_alike, invisible) = (Disguise::LookAlike, Disguise::Invisible);
    assert_eq!(found, [(invisible, 1..4), (look_alike, 5..12), (invisible, 6..9)]);
}
