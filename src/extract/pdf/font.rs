//! From the bytes of a string to characters and their widths.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use hayro_cmap::BfString;
use hayro_font::{
    CMapResolverFn, CharCode, FontCache, FontGlyph, FontQuery, FontResolverFn, GlyphId,
    StandardFont, UNITS_PER_EM,
};
use hayro_syntax::object::{Array, Dict, Name};

use super::spelling::normalized;

pub struct Fonts<'a> {
    programs: FontCache<'a>,
    substitutes: FontResolverFn,
    character_maps: CMapResolverFn,
    /// By where the font's dictionary lies in memory, which is fixed while the file is open.
    loaded: HashMap<*const u8, Option<Rc<Font<'a>>>>,
}

impl<'a> Fonts<'a> {
    pub fn new() -> Self {
        Self {
            programs: FontCache::new(),
            substitutes: Arc::new(|query| match query {
                FontQuery::Standard(font) => Some(font.get_font_data()),
                FontQuery::Fallback(font) => Some(font.pick_standard_font().get_font_data()),
            }),
            character_maps: Arc::new(hayro_cmap::load_embedded),
            loaded: HashMap::new(),
        }
    }

    /// Viewers show Helvetica in place of a font that is missing or broken.
    pub fn get(&mut self, dict: &Dict<'a>) -> Option<Rc<Font<'a>>> {
        let load = || {
            let program =
                self.programs.font(dict, &self.substitutes, &self.character_maps).or_else(
                    || self.programs.standard_font(StandardFont::Helvetica, &self.substitutes),
                )?;
            let em = drawn_em(dict).unwrap_or(1.0);
            Some(Rc::new(Font {
                program,
                em,
                is_bold: is_bold_font(dict),
                known: RefCell::default(),
            }))
        };
        self.loaded.entry(dict.data().as_ptr()).or_insert_with(load).clone()
    }
}

/// Decided by the PostScript name, since few font descriptors state a weight.
fn is_bold_font(dict: &Dict<'_>) -> bool {
    const WEIGHTS: [&str; 7] = ["bold", "black", "heavy", "demi", "-medi", "cmbx", "sfbx"];
    let Some(name) = dict.get::<Name<'_>>("BaseFont") else { return false };
    let name = name.as_str().to_ascii_lowercase();
    WEIGHTS.iter().any(|weight| name.contains(weight)) && !name.contains("medium")
}

/// A Type 3 font has units of its own choosing, so its size is told from its letters' widths.
fn drawn_em(dict: &Dict<'_>) -> Option<f64> {
    const USUAL_WIDTH: f64 = 0.5;
    let scale = dict.get::<[f64; 6]>("FontMatrix")?[0].abs();
    let widths: Vec<f64> =
        dict.get::<Array<'_>>("Widths")?.iter().filter(|&width| width > 0.0).collect();
    let mean = scale * widths.iter().sum::<f64>() / widths.len().max(1) as f64;
    (mean > 0.0 && !(0.2..1.2).contains(&mean)).then_some(mean / USUAL_WIDTH)
}

pub struct Font<'a> {
    program: hayro_font::Font<'a>,
    /// How high its letters are at size 1.
    pub em: f64,
    pub is_bold: bool,
    /// Each code is looked up once.
    known: RefCell<Known>,
}

#[derive(Default)]
struct Known {
    one_byte: Vec<Option<Character>>,
    longer: HashMap<CharCode, Option<Character>>,
}

#[derive(Clone)]
pub struct Character {
    /// U+FFFD if the font does not say.
    pub text: Rc<str>,
    /// In the direction of writing, at size 1.
    pub advance: f64,
    /// Whether word spacing applies to it.
    pub is_space_code: bool,
}

impl Font<'_> {
    pub fn is_vertical(&self) -> bool {
        !self.program.is_horizontal()
    }

    pub fn characters(&self, mut bytes: &[u8]) -> impl Iterator<Item = Character> {
        std::iter::from_fn(move || {
            bytes.first()?;
            let code = self.program.read_code(bytes, 0);
            bytes = bytes.get(usize::from(code.len.max(1))..).unwrap_or_default();
            let known = &mut *self.known.borrow_mut();
            let slot = match u8::try_from(code.value) {
                Ok(byte) if code.len == 1 => {
                    known.one_byte.resize(256, None);
                    &mut known.one_byte[usize::from(byte)]
                }
                _ => known.longer.entry(code).or_default(),
            };
            Some(slot.get_or_insert_with(|| self.look_up(code)).clone())
        })
    }

    fn look_up(&self, code: CharCode) -> Character {
        let text = match self.program.glyph(GlyphId::NOTDEF, code) {
            FontGlyph::Outline(glyph) => glyph.as_unicode(),
            FontGlyph::Type3(glyph) => glyph.as_unicode().or_else(|| in_tex_encoding(code.value)),
        };
        let text = match text {
            Some(BfString::Char(character)) => character.to_string(),
            Some(BfString::String(text)) => text,
            None => char::REPLACEMENT_CHARACTER.to_string(),
        };
        let advance = self.program.code_advance(code);
        Character {
            text: normalized(&text).into(),
            advance: (advance.x + advance.y) / f64::from(UNITS_PER_EM),
            is_space_code: code == CharCode { value: 32, len: 1 },
        }
    }
}

/// TeX's bitmap fonts number their glyphs and name none. Its encodings, OT1 and T1, have
/// letters where Latin-1 has them, and ligatures among the control codes.
fn in_tex_encoding(code: u32) -> Option<BfString> {
    const LIGATURES: [&str; 5] = ["ff", "fi", "fl", "ffi", "ffl"];
    Some(match code {
        11..=15 => BfString::String(LIGATURES[code as usize - 11].into()),
        27..=31 => BfString::String(LIGATURES[code as usize - 27].into()),
        32..=126 | 192..=255 => BfString::Char(char::from_u32(code)?),
        _ => return None,
    })
}
