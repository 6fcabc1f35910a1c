//! The font table, the color table and the style sheet.

use std::collections::HashMap;

use super::code_pages::CodePage;
use crate::extract::style::Paint;
use crate::extract::writer::paragraph::{ParagraphFormat, classify_style_name};

/// In each table, an entry is a series of control words, then a name, then a semicolon.
#[derive(Default)]
pub struct Definitions {
    font_code_pages: HashMap<i32, CodePage>,
    colors: Vec<Option<[u8; 3]>>,
    styles: HashMap<i32, ParagraphFormat>,
    entry: Entry,
}

#[derive(Default)]
struct Entry {
    number: Option<i32>,
    name: Vec<u8>,
    color: Option<[u8; 3]>,
    is_italic: bool,
}

impl Definitions {
    pub fn get_code_page(&self, font: Option<i32>) -> Option<CodePage> {
        self.font_code_pages.get(&font?).copied()
    }

    /// `None` for the automatic color.
    pub fn get_color(&self, index: Option<i32>) -> Option<Paint> {
        self.colors.get(usize::try_from(index?).ok()?)?.map(Paint::Rgb)
    }

    pub fn get_style(&self, number: Option<i32>) -> ParagraphFormat {
        self.styles.get(&number.unwrap_or(0)).copied().unwrap_or_default()
    }

    pub fn start_table(&mut self) {
        self.entry = Entry::default();
    }

    pub fn read_font_word(&mut self, word: &[u8], number: Option<i32>) {
        let code_page = match word {
            b"f" => return self.entry = Entry { number, ..Entry::default() },
            b"fcharset" => number.and_then(CodePage::from_character_set),
            b"cpg" => number.map(CodePage::from_number),
            _ => None,
        };
        self.font_code_pages.extend(self.entry.number.zip(code_page));
    }

    pub fn read_color_word(&mut self, word: &[u8], number: Option<i32>) {
        if let Some(channel) =
            [&b"red"[..], b"green", b"blue"].iter().position(|name| *name == word)
        {
            self.entry.color.get_or_insert_default()[channel] = number.unwrap_or(0) as u8;
        }
    }

    pub fn read_style_word(&mut self, word: &[u8], number: Option<i32>) {
        match word {
            b"s" => self.entry.number = number,
            b"i" => self.entry.is_italic = number != Some(0),
            _ => {}
        }
    }

    pub fn read_font_text(&mut self, bytes: &[u8]) {
        self.read_entries(bytes, |definitions, entry| {
            if entry.name.trim_ascii().eq_ignore_ascii_case(b"Symbol") {
                definitions.font_code_pages.extend(entry.number.zip(Some(CodePage::Symbol)));
            }
        });
    }

    pub fn read_color_text(&mut self, bytes: &[u8]) {
        self.read_entries(bytes, |definitions, entry| definitions.colors.push(entry.color));
    }

    pub fn read_style_text(&mut self, bytes: &[u8]) {
        self.read_entries(bytes, |definitions, entry| {
            let format = ParagraphFormat {
                style_kind: classify_style_name(&String::from_utf8_lossy(&entry.name)),
                is_italic: Some(entry.is_italic),
                ..ParagraphFormat::default()
            };
            definitions.styles.extend(entry.number.zip(Some(format)));
        });
    }

    fn read_entries(&mut self, bytes: &[u8], add_entry: impl Fn(&mut Self, Entry)) {
        for &byte in bytes {
            if byte == b';' {
                let entry = std::mem::take(&mut self.entry);
                add_entry(self, entry);
            } else {
                self.entry.name.push(byte);
            }
        }
    }
}
