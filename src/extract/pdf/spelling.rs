//! From the characters that typesetting uses to those that a person types.

use encoding_rs::Encoding;
use unicode_bidi::{BidiClass, BidiInfo, Level, ParagraphBidiInfo, bidi_class};
use unicode_normalization::UnicodeNormalization;

/// Takes ligatures apart, and replaces what has no meaning outside its font by U+FFFD.
pub fn normalized(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            // Radicals that stand for Han characters, ligatures, and Arabic letters' shapes.
            '\u{2E80}'..='\u{2FDF}' | '\u{FB00}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}' => {
                plain.extend([character].into_iter().nfkc());
            }
            _ if character.is_whitespace() => plain.push(' '),
            '\0'..='\u{1F}' | '\u{7F}'..='\u{9F}' | '\u{E000}'..='\u{F8FF}' => {
                plain.push(char::REPLACEMENT_CHARACTER);
            }
            _ => plain.push(character),
        }
    }
    plain
}

/// Decodes a text string: UTF-16 or UTF-8 after a byte order mark, else PDFDocEncoding.
pub fn text_string(bytes: &[u8]) -> String {
    /// Codes 0x80 to 0xA0, where PDFDocEncoding differs from Latin-1.
    const HIGH_CODES: &str = "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž\u{FFFD}€";
    if let Some((encoding, _)) = Encoding::for_bom(bytes) {
        return encoding.decode(bytes).0.into_owned();
    }
    let decode_byte = |&byte: &u8| {
        let high = byte.checked_sub(0x80).and_then(|index| HIGH_CODES.chars().nth(index.into()));
        high.unwrap_or(char::from(byte))
    };
    bytes.iter().map(decode_byte).collect()
}

/// The combining form of an accent that is drawn on its own, as TeX draws them.
pub fn combining_accent(glyph: &str) -> Option<char> {
    Some(match glyph {
        "`" | "ˋ" => '\u{300}',
        "´" | "ˊ" => '\u{301}',
        "ˆ" | "^" => '\u{302}',
        "˜" | "~" => '\u{303}',
        "¯" | "ˉ" => '\u{304}',
        "˘" => '\u{306}',
        "˙" => '\u{307}',
        "¨" => '\u{308}',
        "˚" => '\u{30A}',
        "˝" => '\u{30B}',
        "ˇ" => '\u{30C}',
        "¸" => '\u{327}',
        "˛" => '\u{328}',
        _ => return None,
    })
}

pub fn with_marks(letter: &str, marks: &str) -> String {
    letter.chars().map(|c| if c == 'ı' { 'i' } else { c }).chain(marks.chars()).nfc().collect()
}

pub fn is_right_to_left(glyph: &str) -> bool {
    let is_strong = |c| c >= '\u{590}' && matches!(bidi_class(c), BidiClass::R | BidiClass::AL);
    glyph.chars().any(is_strong)
}

pub fn mirrored(glyph: &str) -> &str {
    match glyph {
        "(" => ")",
        ")" => "(",
        _ => glyph,
    }
}

/// Scripts that put no spaces between words.
pub fn is_unspaced(glyph: &str) -> bool {
    glyph.starts_with(|c| matches!(c, '\u{3000}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}' | '\u{FF00}'..='\u{FF60}'))
}

/// The order in which to read glyphs that are given from left to right. The bidirectional algorithm
/// reverses runs, so applied to its own output it all but undoes itself.
pub fn reading_order<'a>(glyphs: impl Iterator<Item = &'a str>) -> Vec<usize> {
    let line: String = glyphs
        .map(
            |glyph| {
                if is_right_to_left(glyph) { 'א' } else { glyph.chars().next().unwrap_or(' ') }
            },
        )
        .collect();
    let count = |class| line.chars().filter(|&c| bidi_class(c) == class).count();
    let base =
        if 2 * count(BidiClass::R) >= count(BidiClass::L) { Level::rtl() } else { Level::ltr() };
    let levels = ParagraphBidiInfo::new(&line, Some(base)).reordered_levels_per_char(0..line.len());
    BidiInfo::reorder_visual(&levels)
}
