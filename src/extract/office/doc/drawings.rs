//! The floating shapes of a document, from its OfficeArt records.

use super::bytes::Bytes;

const GROUP_CONTAINER: u16 = 0xF003;
const SHAPE_CONTAINER: u16 = 0xF004;
const SHAPE_HEADER: u16 = 0xF00A;
const SHAPE_PROPERTIES: u16 = 0xF00B;
/// Deeper groups are skipped, and their text boxes follow the body.
const MAX_GROUP_DEPTH: usize = 16;

#[derive(Default)]
pub struct Shape {
    pub id: u32,
    /// The id of the outermost group that contains the shape, or its own.
    pub anchor_id: u32,
    pub is_picture: bool,
    /// Whether it is the page background and is not plain white.
    pub is_page_fill: bool,
    pub word_art: Option<String>,
}

/// `bytes` is one record of shared data, then a type byte and a record for each drawing.
pub fn parse_shapes(bytes: &[u8]) -> Vec<Shape> {
    let mut shapes = Vec::new();
    let mut offset = 0;
    while let Some(record) = bytes.get(offset..).and_then(|rest| parse_records(rest).next()) {
        collect_shapes(record.content, 0, None, &mut shapes);
        offset += 8 + record.content.len() + 1;
    }
    shapes
}

struct Record<'a> {
    kind: u16,
    instance: u16,
    content: &'a [u8],
}

fn parse_records(mut bytes: &[u8]) -> impl Iterator<Item = Record<'_>> {
    std::iter::from_fn(move || {
        let content = bytes.get_slice(8, bytes.read_u32(4)? as usize)?;
        let record =
            Record { kind: bytes.read_u16(2)?, instance: bytes.read_u16(0)? >> 4, content };
        bytes = &bytes[8 + content.len()..];
        Some(record)
    })
}

/// The group at depth 1 holds all shapes of a drawing. The first shape of a group is the group.
fn collect_shapes(bytes: &[u8], depth: usize, mut anchor_id: Option<u32>, shapes: &mut Vec<Shape>) {
    for record in parse_records(bytes) {
        if record.kind == GROUP_CONTAINER && depth < MAX_GROUP_DEPTH {
            collect_shapes(record.content, depth + 1, anchor_id, shapes);
        } else if record.kind == SHAPE_CONTAINER {
            let shape = parse_shape(record.content);
            anchor_id = anchor_id.or((depth > 1).then_some(shape.id));
            shapes.push(Shape { anchor_id: anchor_id.unwrap_or(shape.id), ..shape });
        }
    }
}

fn parse_shape(bytes: &[u8]) -> Shape {
    const BACKGROUND_FLAG: u32 = 0x400;
    const COMPLEX_FLAG: u16 = 0x8000;
    const WORD_ART_TEXT: u16 = 0xC0;
    const PICTURE: u16 = 0x104;
    const FILL_TYPE: u16 = 0x180;
    const FILL_COLOR: u16 = 0x181;
    let (mut shape, mut is_background) = (Shape::default(), false);
    for Record { kind, instance, content } in parse_records(bytes) {
        if kind == SHAPE_HEADER {
            shape.id = content.read_u32(0).unwrap_or(0);
            is_background = content.read_u32(4).is_some_and(|flags| flags & BACKGROUND_FLAG != 0);
        } else if kind == SHAPE_PROPERTIES {
            // The value of a complex property is the length of its data, which follows the table.
            let Some((table, mut data)) = content.split_at_checked(usize::from(instance) * 6)
            else {
                continue;
            };
            for &[low, high, ref value @ ..] in table.as_chunks::<6>().0 {
                let (id, value) = (u16::from_le_bytes([low, high]), u32::from_le_bytes(*value));
                let length = if id & COMPLEX_FLAG != 0 { value as usize } else { 0 };
                let property_data = data.split_off(..length).unwrap_or_default();
                match id & 0x3FFF {
                    WORD_ART_TEXT => {
                        shape.word_art =
                            Some(String::from_utf16le_lossy(property_data).replace('\0', ""))
                    }
                    PICTURE => shape.is_picture = true,
                    FILL_TYPE => shape.is_page_fill |= is_background && value != 0,
                    FILL_COLOR => shape.is_page_fill |= is_background && value != 0xFF_FFFF,
                    _ => {}
                }
            }
        }
    }
    shape
}
