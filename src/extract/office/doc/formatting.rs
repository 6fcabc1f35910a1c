//! Character and paragraph properties, which are stored as lists of property modifiers (`Sprm`).

use super::bytes::{Bytes, parse_plc};
use crate::extract::office::styles::{Properties, Style, Styles};
use crate::extract::rtf::code_pages::decode_symbol;
use crate::extract::style::{Paint, TextStyle};
use crate::extract::writer::paragraph::classify_style_name;

/// Bounds the time for a run. Only table rows have longer lists, and their flags come first.
const MAX_MODIFIER_COUNT: usize = 128;
const PAGE_SIZE: usize = 512;

/// Yields the code and the operand of each modifier.
fn parse_modifiers(mut bytes: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    const TABLE_DEFINITION: u16 = 0xD608;
    std::iter::from_fn(move || {
        let code = bytes.read_u16(0)?;
        let (offset, length) = match code >> 13 {
            0 | 1 => (2, 1),
            2 | 4 | 5 => (2, 2),
            3 => (2, 4),
            7 => (2, 3),
            _ if code == TABLE_DEFINITION => (4, usize::from(bytes.read_u16(2)?).saturating_sub(1)),
            _ => (3, usize::from(*bytes.get(2)?)),
        };
        let operand = bytes.get_slice(offset, length)?;
        bytes = &bytes[offset + length..];
        Some((code, operand))
    })
    .take(MAX_MODIFIER_COUNT)
}

/// A 1-, 2- or 4-byte operand.
fn read_value(operand: &[u8]) -> u32 {
    operand.iter().take(4).rev().fold(0, |value, &byte| value << 8 | u32::from(byte))
}

/// An entry of the 16-color palette; `None` for the automatic color.
fn get_palette_color(index: u32) -> Option<Paint> {
    match index {
        0 => None,
        1 => Some(Paint::Rgb([0; 3])),
        8 => Some(Paint::WHITE),
        _ => Some(Paint::Unknown),
    }
}

/// A `COLORREF`; `None` for the automatic color.
fn parse_color(bytes: &[u8]) -> Option<Paint> {
    let &[red, green, blue, automatic] = bytes.first_chunk()?;
    (automatic == 0).then_some(Paint::Rgb([red, green, blue]))
}

/// The fill of a `Shd80` or a `Shd`.
fn parse_shading(operand: &[u8]) -> Option<Paint> {
    let (pattern, fill) = match operand.len() {
        2 => (read_value(operand) >> 10, get_palette_color(read_value(operand) >> 5 & 31)),
        _ => (operand.read_u16(8)?.into(), parse_color(&operand[4..])),
    };
    match pattern {
        0 => fill,
        0x3F | 0xFFFF => None,
        _ => Some(Paint::Unknown),
    }
}

#[derive(Clone, Copy, Default)]
pub struct CharacterProperties {
    pub style: TextStyle,
    /// Covers the shading.
    pub highlight: Option<Paint>,
    pub is_deleted: bool,
    pub is_italic: Option<bool>,
    /// Replaces the placeholder character of a symbol.
    pub symbol: Option<char>,
    /// The offset of a picture's header in the `Data` stream.
    pub picture_offset: Option<usize>,
    /// Whether the offset is that of field data or an OLE object instead.
    pub has_other_data: bool,
}

impl CharacterProperties {
    pub fn apply_modifiers(&mut self, modifiers: &[u8], styles: &Styles<u16>) {
        let mut is_style_hidden = self.style.hidden == Some(true);
        for (code, operand) in parse_modifiers(modifiers) {
            let value = read_value(operand);
            // 0x80 selects the style's value and 0x81 its opposite.
            let is_enabled = value & 1 != 0;
            let style = &mut self.style;
            match code {
                0x4A30 => {
                    let mut named = styles.resolve_style(&(value as u16)).unwrap_or_default().text;
                    is_style_hidden ^= named.hidden == Some(true);
                    named.hidden = Some(is_style_hidden);
                    *style = named.over(*style);
                }
                0x0800 => self.is_deleted = is_enabled,
                0x083C => style.hidden = Some(is_enabled != (value >= 0x80 && is_style_hidden)),
                0x0836 => self.is_italic = Some(is_enabled),
                0x4A43 if value > 0 => style.points = Some(value as f32 / 2.0),
                0x2A42 => style.color = get_palette_color(value).or(Some(Paint::Unknown)),
                0x6870 => style.color = parse_color(operand).or(Some(Paint::Unknown)),
                0x2A0C => self.highlight = get_palette_color(value),
                0x4866 | 0xCA71 => style.background = parse_shading(operand).or(style.background),
                // An outline, a shadow or a relief makes text of any color visible.
                0x0838 | 0x0839 | 0x0854 | 0x0858 if is_enabled => {
                    style.background = Some(Paint::Unknown)
                }
                0x6A09 => {
                    // The first three fonts are Times New Roman, Symbol and Arial.
                    self.symbol = Some(match (value & 0xFFFF, value >> 16) {
                        (1, code @ (..0x100 | 0xF000..0xF100)) => decode_symbol(code as u8),
                        (_, 0xF000..0xF100) => ' ',
                        (_, code) => char::from_u32(code).unwrap_or(' '),
                    });
                }
                0x6A03 => self.picture_offset = Some(value as usize),
                0x0806 | 0x080A => self.has_other_data |= is_enabled,
                _ => {}
            }
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct ParagraphProperties {
    pub properties: Properties,
    pub ends_inner_cell: bool,
    pub ends_row: bool,
    pub is_drop_cap: bool,
}

impl ParagraphProperties {
    /// A list that is too long for its page is in `data_stream`.
    pub fn apply_modifiers(&mut self, modifiers: &[u8], data_stream: &[u8]) {
        for (code, operand) in parse_modifiers(modifiers) {
            let value = read_value(operand);
            let Properties { text, paragraph } = &mut self.properties;
            match code {
                0x2416 => paragraph.is_in_table = value != 0,
                0x244B => self.ends_inner_cell = value != 0,
                0x2417 | 0x244C => self.ends_row = value != 0,
                0x840F | 0x845E => paragraph.start_indent = Some((value as i16).into()),
                0x8411 | 0x8460 => paragraph.first_line_indent = Some((value as i16).into()),
                0x460B => paragraph.is_list_item = Some(value != 0),
                0x2640 => paragraph.has_outline_level = Some(value < 9),
                0x442C => self.is_drop_cap = value & 7 != 0,
                0x442D | 0xC64D => text.background = parse_shading(operand),
                0x6646 => {
                    let stored = data_stream.get_prefixed_slice(value as usize);
                    return self.apply_modifiers(stored.unwrap_or_default(), &[]);
                }
                _ => {}
            }
        }
    }
}

/// The end offset in the `WordDocument` stream and the stored properties of each formatted run.
pub struct RunTable<'a>(Vec<(usize, &'a [u8])>);

impl<'a> RunTable<'a> {
    /// The properties of a run are a list of modifiers.
    pub fn parse_characters(page_list: &[u8], stream: &'a [u8]) -> Self {
        Self::parse_pages(page_list, stream, 1, |entry| {
            entry.get_slice(1, (*entry.first()?).into())
        })
    }

    /// The properties of a run are a 16-bit style index, then a list of modifiers.
    pub fn parse_paragraphs(page_list: &[u8], stream: &'a [u8]) -> Self {
        Self::parse_pages(page_list, stream, 13, |entry| match *entry {
            [0, word_count, ..] => entry.get_slice(2, usize::from(word_count) * 2),
            [word_count, ..] => entry.get_slice(1, usize::from(word_count) * 2 - 1),
            [] => None,
        })
    }

    /// A page has n + 1 offsets, n slots that point to entries, the entries, and n in its last byte.
    fn parse_pages(
        page_list: &[u8],
        stream: &'a [u8],
        slot_size: usize,
        parse_entry: fn(&[u8]) -> Option<&[u8]>,
    ) -> Self {
        let records = parse_plc(page_list, 4).filter_map(|(_, _, record)| record.read_u32(0));
        let mut page_numbers: Vec<_> = records.map(|number| number as usize & 0x3F_FFFF).collect();
        page_numbers.sort_unstable();
        page_numbers.dedup();
        let mut runs = Vec::new();
        for page in
            page_numbers.iter().filter_map(|number| stream.get_slice(number * PAGE_SIZE, PAGE_SIZE))
        {
            let plc_size = 4 + usize::from(page[PAGE_SIZE - 1]) * (4 + slot_size);
            runs.extend(parse_plc(page.get(..plc_size).unwrap_or_default(), slot_size).map(
                |(_, end, slot)| {
                    let entry = (slot[0] != 0).then(|| &page[usize::from(slot[0]) * 2..]);
                    (end, entry.and_then(parse_entry).unwrap_or_default())
                },
            ));
        }
        runs.sort_by_key(|run| run.0);
        Self(runs)
    }

    /// The end offset and the properties of the run that contains `offset`.
    pub fn find_run(&self, offset: usize) -> (usize, &'a [u8]) {
        let index = self.0.partition_point(|run| run.0 <= offset);
        self.0.get(index).copied().unwrap_or((usize::MAX, &[]))
    }
}

/// Styles that cannot be parsed have no properties.
pub fn parse_style_sheet(bytes: &[u8]) -> Styles<u16> {
    let mut styles = Styles::default();
    let header = bytes.get_prefixed_slice(0).unwrap_or_default();
    let name_offset = header.read_u16(2).unwrap_or(0).into();
    let mut offset = 2 + header.len();
    for index in 0..header.read_u16(0).unwrap_or(0) {
        let Some(definition) = bytes.get_prefixed_slice(offset) else { break };
        offset += 2 + definition.len().next_multiple_of(2);
        if let Some(style) = parse_style(definition, name_offset) {
            styles.insert(index, style);
        }
    }
    styles
}

fn parse_style(definition: &[u8], name_offset: usize) -> Option<Style<u16>> {
    const PARAGRAPH_STYLE: u16 = 1;
    let (built_in_id, kind_and_parent) = (definition.read_u16(0)? & 0xFFF, definition.read_u16(2)?);
    let name = definition
        .get_slice(name_offset + 2, usize::from(definition.read_u16(name_offset)?) * 2)?;
    let mut offset = name_offset + 2 + name.len() + 2;
    let mut paragraph = ParagraphProperties::default();
    if kind_and_parent & 0xF == PARAGRAPH_STYLE {
        let stored = definition.get_prefixed_slice(offset)?;
        paragraph.apply_modifiers(stored.get(2..).unwrap_or_default(), &[]);
        offset += 2 + stored.len().next_multiple_of(2);
    }
    let mut properties = paragraph.properties;
    let mut character = CharacterProperties { style: properties.text, ..Default::default() };
    character.apply_modifiers(
        definition.get_prefixed_slice(offset).unwrap_or_default(),
        &Styles::default(),
    );
    properties.text = character.style;
    properties.paragraph.is_italic = character.is_italic;
    // The stored names of built-in styles are localized.
    let name = String::from_utf16le_lossy(name);
    properties.paragraph.style_kind = classify_style_name(match built_in_id {
        1..=9 | 62 | 74 => "heading",
        34 => "caption",
        84 | 180 | 181 => "quote",
        265 => "bibliography",
        _ => &name,
    });
    Some(Style { properties, parent: Some(kind_and_parent >> 4) })
}
