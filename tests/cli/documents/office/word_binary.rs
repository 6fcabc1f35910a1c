//! Word 97 documents, and a minimal writer for them.

use std::io::{Cursor, Write};

use plagindex::RegionKind::{Footnote, HeaderFooter, Table};

use super::list_regions;
use crate::documents::{fixture, hidden, read, refused, survives_damage, words};

const HIDDEN: &[u8] = &[0x3C, 0x08, 0x81];
const DELETED: &[u8] = &[0x00, 0x08, 1];
const WHITE: &[u8] = &[0x70, 0x68, 255, 255, 255, 0];
const TINY: &[u8] = &[0x43, 0x4A, 2, 0];
const IN_TABLE: &[u8] = &[0x16, 0x24, 1];
const ROW_END: &[u8] = &[0x16, 0x24, 1, 0x17, 0x24, 1];
const SHAPE_ID: u32 = 1026;

#[derive(Default)]
pub struct Paragraph {
    /// The text and the character modifiers of each run.
    pub runs: Vec<(String, &'static [u8])>,
    pub style_index: u16,
    pub modifiers: Vec<u8>,
}

impl Paragraph {
    pub fn new(text: &str) -> Self {
        Self::from_runs(&[(text, &[])])
    }

    fn from_runs(runs: &[(&str, &'static [u8])]) -> Self {
        Self {
            runs: runs.iter().map(|&(text, modifiers)| (text.into(), modifiers)).collect(),
            ..Self::default()
        }
    }
}

#[derive(Default)]
pub struct WordFile {
    pub main: Vec<Paragraph>,
    pub footnotes: Vec<Paragraph>,
    pub header: Vec<Paragraph>,
    pub text_box: Vec<Paragraph>,
    /// The names of the styles from index 1.
    pub style_names: Vec<String>,
    pub flags: u16,
}

fn encode_u32s(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn encode_utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn prefix_length(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u16).to_le_bytes(), bytes].concat()
}

/// Appends a formatting page for each `(start, end, entry)`, and returns the list of the pages.
fn append_pages(stream: &mut Vec<u8>, mut runs: Vec<(u32, u32, Vec<u8>)>) -> Vec<u8> {
    runs.sort();
    let (mut offsets, mut page_numbers) = (vec![runs[0].0], Vec::new());
    stream.resize(stream.len().next_multiple_of(512), 0);
    for (start, end, entry) in runs {
        offsets.push(end);
        page_numbers.push(stream.len() as u32 / 512);
        let mut page = [0; 512];
        page[..8].copy_from_slice(&encode_u32s(&[start, end]));
        (page[8], page[511]) = (32, 1);
        page[64..][..entry.len()].copy_from_slice(&entry);
        stream.extend(page);
    }
    encode_u32s(&[offsets, page_numbers].concat())
}

pub fn create_compound_file(streams: &[(&str, &[u8])]) -> Vec<u8> {
    let mut file =
        cfb::CompoundFile::create_with_version(cfb::Version::V3, Cursor::new(Vec::new())).unwrap();
    for (name, bytes) in streams {
        file.create_stream(name).unwrap().write_all(bytes).unwrap();
    }
    file.into_inner().into_inner()
}

impl WordFile {
    fn encode_style_sheet(&self) -> Vec<u8> {
        let mut bytes = prefix_length(&[self.style_names.len() as u8 + 1, 0, 10, 0]);
        bytes.extend([0, 0]);
        for name in &self.style_names {
            let header = [0xFE, 0x0F, 0xF1, 0xFF, 2, 0, 0, 0, 0, 0, name.len() as u8, 0];
            bytes.extend(prefix_length(
                &[&header[..], &encode_utf16(name), &[0, 0, 2, 0, 0, 0, 0, 0]].concat(),
            ));
        }
        bytes
    }

    /// Each paragraph is a piece. The pieces are stored in reverse order, as after a fast save.
    pub fn to_bytes(&self) -> Vec<u8> {
        let subdocuments = [&self.main, &self.footnotes, &self.header, &self.text_box];
        let paragraphs: Vec<_> = subdocuments.into_iter().flatten().collect();
        let get_text = |paragraph: &Paragraph| {
            paragraph.runs.iter().map(|run| run.0.as_str()).collect::<String>()
        };
        let count_units = |paragraph: &Paragraph| get_text(paragraph).encode_utf16().count() as u32;
        let mut stream = vec![0; 1024];
        let (mut descriptors, mut character_runs, mut paragraph_runs) = (vec![], vec![], vec![]);
        for paragraph in paragraphs.iter().rev() {
            let start = stream.len() as u32;
            let text = get_text(paragraph);
            let is_single_byte = !encoding_rs::WINDOWS_1252.encode(&text).2;
            for (text, modifiers) in &paragraph.runs {
                let run_start = stream.len() as u32;
                stream.extend(if is_single_byte {
                    encoding_rs::WINDOWS_1252.encode(text).0.into()
                } else {
                    encode_utf16(text)
                });
                character_runs.push((
                    run_start,
                    stream.len() as u32,
                    [&[modifiers.len() as u8], *modifiers].concat(),
                ));
            }
            let entry = [&paragraph.style_index.to_le_bytes()[..], &paragraph.modifiers].concat();
            let word_count = entry.len().div_ceil(2) as u8;
            let header = if entry.len() % 2 == 0 { vec![0, word_count] } else { vec![word_count] };
            paragraph_runs.push((start, stream.len() as u32, [header, entry].concat()));
            let address = if is_single_byte { (start * 2) | 1 << 30 } else { start };
            descriptors.insert(0, [&[0, 0][..], &address.to_le_bytes(), &[0, 0]].concat());
        }
        let mut positions = vec![0];
        paragraphs.iter().for_each(|paragraph| {
            positions.push(positions.last().unwrap() + count_units(paragraph))
        });
        let pieces = [encode_u32s(&positions), descriptors.concat()].concat();
        let lengths =
            subdocuments.map(|paragraphs| paragraphs.iter().map(count_units).sum::<u32>());
        let main_text: String = self.main.iter().map(get_text).collect();
        let anchor = main_text.encode_utf16().position(|unit| unit == 8).map(|position| {
            [encode_u32s(&[position as u32, lengths[0], SHAPE_ID]), vec![0; 22]].concat()
        });
        let structures = [
            (1, self.encode_style_sheet()),
            (11, encode_u32s(&[0, 0, 0, 0, 0, 0, 0, 0, lengths[2]])),
            (12, append_pages(&mut stream, character_runs)),
            (13, append_pages(&mut stream, paragraph_runs)),
            (33, [vec![2], encode_u32s(&[pieces.len() as u32]), pieces].concat()),
            (40, anchor.unwrap_or_default()),
            (
                56,
                [encode_u32s(&[0, lengths[3]]), vec![0; 14], encode_u32s(&[SHAPE_ID, 0])].concat(),
            ),
        ];
        let mut set_field =
            |offset: usize, bytes: &[u8]| stream[offset..][..bytes.len()].copy_from_slice(bytes);
        set_field(0, &[0xEC, 0xA5, 0xC1, 0]);
        for (offset, value) in [(0x0A, self.flags | 0x0204), (0x20, 14), (0x3E, 22), (0x98, 93)] {
            set_field(offset, &value.to_le_bytes());
        }
        for (offset, length) in [0x4C, 0x50, 0x54, 0x64].into_iter().zip(lengths) {
            set_field(offset, &length.to_le_bytes());
        }
        let mut table = Vec::new();
        for (index, bytes) in structures {
            set_field(0x9A + index * 8, &encode_u32s(&[table.len() as u32, bytes.len() as u32]));
            table.extend(bytes);
        }
        create_compound_file(&[("WordDocument", &stream), ("1Table", &table)])
    }
}

fn create_essay() -> WordFile {
    let create_cell =
        |text, modifiers: &[u8]| Paragraph { modifiers: modifiers.into(), ..Paragraph::new(text) };
    WordFile {
        main: vec![
            Paragraph::new("The miller’s gate\x02 holds \x08back a half\x1Etide re\x1Fserve.\r"),
            Paragraph::new("Мельница 🌊 \x13 HYPERLINK \x13 REF a \x14inner\x15 \x14link\x15\r"),
            Paragraph::from_runs(&[
                ("Oak wh", &[]),
                ("vanished", HIDDEN),
                ("eels ", &[]),
                ("struck\r", DELETED),
            ]),
            Paragraph::from_runs(&[
                ("outlast", &[]),
                ("whitened", WHITE),
                ("iron", &[]),
                ("shrunken", TINY),
                (".\r", &[]),
            ]),
            create_cell("Harbour\x07", IN_TABLE),
            create_cell("Stones\x07", IN_TABLE),
            create_cell("\x07", ROW_END),
            Paragraph::new("An \x13unclosed field.\r"),
        ],
        footnotes: vec![Paragraph::new("\x02A note.\r")],
        header: vec![Paragraph::new("Running title\r")],
        text_box: vec![Paragraph::new("Boxed remark.\r")],
        ..WordFile::default()
    }
}

#[test]
fn reads_all_stories_in_order() {
    let document = read("a.doc", create_essay().to_bytes());
    let expected = "Running title The miller’s gate holds back a half-tide reserve. Boxed remark. \
        Мельница 🌊 link Oak wheels outlast iron. Harbour Stones An unclosed field. __________ A note.";
    assert_eq!(words(&document), expected);
    assert_eq!(hidden(&document), ["vanished", "whitened", "shrunken"]);
    assert_eq!(
        list_regions(&document),
        [(HeaderFooter, "Running title"), (Table, "Harbour\n\nStones"), (Footnote, "A note.")]
    );
}

#[test]
fn names_cause_for_unreadable_compound_file() {
    refused("a.doc", WordFile { flags: 0x0100, ..create_essay() }.to_bytes(), "encrypted");
    refused("a.docx", create_compound_file(&[("EncryptedPackage", b"")]), "encrypted");
    let word_95 = [0xDC, 0xA5, 0x68, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    assert!(
        refused("a.doc", create_compound_file(&[("WordDocument", &word_95)]), "unsupported")
            .contains("Word 97")
    );
    assert!(
        refused("a.ppt", create_compound_file(&[("PowerPoint Document", b"")]), "unsupported")
            .contains("PPTX")
    );
    refused("a.doc", fixture("old.doc"), "malformed");
}

#[test]
fn survives_corrupted_word_file() {
    let original = create_essay().to_bytes();
    survives_damage("a.doc", &original);
    // Overwriting keeps the container valid, so the corruption reaches the document's structures.
    let offsets: Vec<_> =
        (512..original.len()).filter(|&offset| !matches!(original[offset], 0 | 255)).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let sandbox = crate::support::Sandbox::new();
    for round in 0..1000 {
        let mut bytes = original.clone();
        (0..3).for_each(|_| bytes[offsets[random.usize(..offsets.len())]] = random.u8(..));
        match plagindex::Document::read(
            sandbox.write("a.doc", bytes).path("a.doc"),
            &Default::default(),
        ) {
            Ok(document) => {
                assert!(list_regions(&document).iter().all(|(_, text)| !text.is_empty()))
            }
            Err(error) => assert!(!error.to_string().contains("parser failed"), "round {round}"),
        }
    }
}
