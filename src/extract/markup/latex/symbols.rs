//! The characters that commands and ligatures stand for.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

/// Pairs of a command and its text.
const TEXT_SYMBOLS: &str = "\
    ss ß SS SS ae æ AE Æ oe œ OE Œ o ø O Ø aa å AA Å l ł L Ł i ı j ȷ dh ð DH Ð th þ TH Þ dj đ DJ Đ \
    ng ŋ NG Ŋ % % & & $ $ # # _ _ { { } } S § P ¶ dag † ddag ‡ copyright © textcopyright © pounds £ \
    textsterling £ euro € texteuro € textdollar $ dots … ldots … textellipsis … textendash – \
    textemdash — textquoteleft ‘ textquoteright ’ textquotesingle ' textquotedblleft “ \
    textquotedblright ” textquotedbl \" glqq „ grqq “ glq ‚ grq ‘ og « fg » guillemotleft « \
    guillemotright » flqq « frqq » textbackslash \\ textasciitilde ~ textasciicircum ^ textbar | \
    textless < textgreater > textunderscore _ textbullet • textdegree ° textregistered ® \
    texttrademark ™ textsection § textmu µ slash / hyp - LaTeX LaTeX LaTeXe LaTeX2ε TeX TeX \
    BibTeX BibTeX XeTeX XeTeX XeLaTeX XeLaTeX LuaTeX LuaTeX checkmark ✓";

const MATH_SYMBOLS: &str = "\
    alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ vartheta ϑ iota ι \
    kappa κ lambda λ mu μ nu ν xi ξ pi π varpi ϖ rho ρ varrho ϱ sigma σ varsigma ς tau τ upsilon υ \
    phi ϕ varphi φ chi χ psi ψ omega ω Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Upsilon Υ \
    Phi Φ Psi Ψ Omega Ω ell ℓ hbar ℏ infty ∞ partial ∂ nabla ∇ sum ∑ prod ∏ int ∫ oint ∮ sqrt √ \
    times × cdot · div ÷ pm ± mp ∓ ast ∗ star ⋆ circ ◦ bullet • oplus ⊕ otimes ⊗ odot ⊙ le ≤ leq ≤ \
    leqslant ≤ ge ≥ geq ≥ geqslant ≥ ne ≠ neq ≠ ll ≪ gg ≫ approx ≈ sim ∼ simeq ≃ cong ≅ equiv ≡ \
    propto ∝ in ∈ notin ∉ ni ∋ subset ⊂ subseteq ⊆ supset ⊃ supseteq ⊇ cup ∪ cap ∩ bigcup ⋃ bigcap ⋂ \
    setminus ∖ emptyset ∅ forall ∀ exists ∃ neg ¬ land ∧ wedge ∧ lor ∨ vee ∨ to → rightarrow → \
    longrightarrow → gets ← leftarrow ← leftrightarrow ↔ Rightarrow ⇒ Leftarrow ⇐ Leftrightarrow ⇔ \
    implies ⇒ iff ⇔ mapsto ↦ uparrow ↑ downarrow ↓ langle ⟨ rangle ⟩ lfloor ⌊ rfloor ⌋ lceil ⌈ \
    rceil ⌉ mid | vert | lvert | rvert | | ‖ Vert ‖ lVert ‖ rVert ‖ perp ⊥ top ⊤ prime ′ dagger † \
    cdots ⋯ vdots ⋮ colon : bmod mod pmod mod";

const OPERATOR_NAMES: &str = "\
    sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh log ln lg exp lim liminf limsup \
    min max inf sup arg det dim ker deg gcd hom Pr mod";

static SYMBOLS: LazyLock<HashMap<&str, Symbol>> = LazyLock::new(|| {
    let parse_pairs = |table: &'static str, is_math| {
        let mut words = table.split(' ');
        std::iter::from_fn(move || Some((words.next()?, Symbol { text: words.next()?, is_math })))
    };
    let operators = OPERATOR_NAMES.split(' ').map(|text| (text, Symbol { text, is_math: true }));
    parse_pairs(TEXT_SYMBOLS, false)
        .chain(parse_pairs(MATH_SYMBOLS, true))
        .chain(operators)
        .collect()
});

#[derive(Clone, Copy)]
pub struct Symbol {
    pub text: &'static str,
    /// Such a symbol is not part of a word.
    pub is_math: bool,
}

pub fn get_symbol(command: &str) -> Option<Symbol> {
    SYMBOLS.get(command).copied()
}

/// The combining character of an accent command.
pub fn get_accent(command: &str) -> Option<char> {
    Some(match command {
        "`" => '\u{300}',
        "'" => '\u{301}',
        "^" => '\u{302}',
        "~" => '\u{303}',
        "=" => '\u{304}',
        "u" => '\u{306}',
        "." => '\u{307}',
        "\"" => '\u{308}',
        "r" => '\u{30a}',
        "H" => '\u{30b}',
        "v" => '\u{30c}',
        "d" => '\u{323}',
        "c" => '\u{327}',
        "k" => '\u{328}',
        "b" => '\u{331}',
        _ => return None,
    })
}

const LIGATURES: [(&str, &str); 8] = [
    ("---", "—"),
    ("--", "–"),
    ("``", "“"),
    ("''", "”"),
    ("!`", "¡"),
    ("?`", "¿"),
    ("`", "‘"),
    ("'", "’"),
];

/// The shorthands of the German option of `babel`.
const GERMAN_SHORTHANDS: [(&str, &str); 12] = [
    ("\"a", "ä"),
    ("\"o", "ö"),
    ("\"u", "ü"),
    ("\"A", "Ä"),
    ("\"O", "Ö"),
    ("\"U", "Ü"),
    ("\"s", "ß"),
    ("\"`", "„"),
    ("\"'", "“"),
    ("\"-", ""),
    ("\"|", ""),
    ("\"=", "-"),
];

pub fn replace_ligatures(text: &str, has_german_shorthands: bool) -> Cow<'_, str> {
    let mut text = Cow::from(text);
    if text.contains(['-', '`', '\'', '"']) {
        let shorthands = GERMAN_SHORTHANDS.iter().filter(|_| has_german_shorthands);
        for (pattern, replacement) in shorthands.chain(&LIGATURES) {
            if text.contains(pattern) {
                text = text.replace(pattern, replacement).into();
            }
        }
    }
    text
}
