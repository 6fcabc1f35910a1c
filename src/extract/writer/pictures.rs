//! Decides which pictures of a document may hold a significant part of its text.

/// Areas in square inches. The text area of a page is about 58.
const MIN_FIGURE_AREA: f32 = 4.0;
const MIN_PAGE_AREA: f32 = 42.0;
/// A third of the density of a typed page. A document with less text than this for its pictures'
/// area is mostly pictures.
const MIN_TEXT_BYTES_PER_AREA: f32 = 17.0;

struct Picture {
    /// One-based, in document order.
    number: usize,
    area: f32,
    /// The length of the body text that precedes it.
    position: usize,
}

#[derive(Default)]
pub struct Pictures {
    pub count: usize,
    large_pictures: Vec<Picture>,
}

impl Pictures {
    pub fn add(&mut self, area: f32, position: usize) {
        self.count += 1;
        if area >= MIN_FIGURE_AREA {
            self.large_pictures.push(Picture { number: self.count, area, position });
        }
    }

    /// Names the page-sized pictures, or all large ones if the document is mostly pictures.
    pub fn format_warning(&self, body_text: &str) -> Option<String> {
        const MAX_LISTED_NUMBERS: usize = 10;
        const CONTEXT_WORD_COUNT: usize = 6;
        let total_area: f32 = self.large_pictures.iter().map(|picture| picture.area).sum();
        let is_mostly_pictures = (body_text.len() as f32) < total_area * MIN_TEXT_BYTES_PER_AREA;
        let unread: Vec<_> = (self.large_pictures.iter())
            .filter(|picture| is_mostly_pictures || picture.area >= MIN_PAGE_AREA)
            .collect();
        let preceding = &body_text[..unread.first()?.position];
        let preceding =
            &preceding[preceding.ceil_char_boundary(preceding.len().saturating_sub(100))..];
        let mut words: Vec<_> =
            preceding.split_whitespace().rev().take(CONTEXT_WORD_COUNT).collect();
        words.reverse();
        let location = match words.is_empty() {
            true => "at the start".to_owned(),
            false => format!("after {:?}", words.join(" ")),
        };
        let mut numbers: Vec<_> = unread
            .iter()
            .take(MAX_LISTED_NUMBERS)
            .map(|picture| picture.number.to_string())
            .collect();
        if unread.len() > MAX_LISTED_NUMBERS {
            numbers.push(format!("and {} more", unread.len() - MAX_LISTED_NUMBERS));
        }
        let subject = match numbers.as_slice() {
            [number] => format!("picture {number} ({location})"),
            _ => format!("pictures {} (the first {location})", numbers.join(", ")),
        };
        Some(format!("any text in {subject} was not read; run OCR to include it"))
    }
}
