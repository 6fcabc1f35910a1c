//! A pass over an XML part. Names are given without their prefix, which a writer may choose freely.

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::name::QName;
use quick_xml::{Reader, XmlVersion};

use crate::extract::ExtractionError;
use crate::extract::decode::Decoder;
use crate::extract::html::decode_declared;
use crate::extract::limits::check_depth;

pub struct Element<'a>(BytesStart<'a>);

impl Element<'_> {
    pub fn name(&self) -> &str {
        self.0.local_name().into_inner()
    }

    pub fn get(&self, name: &str) -> Option<String> {
        self.find_attribute(|key| key.local_name().into_inner() == name)
    }

    /// The value of `r:id`, which an element can have beside an `id` without a prefix.
    pub fn get_relationship_id(&self) -> Option<String> {
        self.find_attribute(|key| key.prefix().is_some() && key.local_name().into_inner() == "id")
    }

    pub fn parse_number(&self, name: &str) -> Option<f32> {
        self.get(name)?.trim().parse().ok()
    }

    /// An Office Open XML boolean.
    pub fn parse_boolean(&self, name: &str) -> Option<bool> {
        self.get(name).map(|value| !matches!(value.as_str(), "0" | "false" | "off"))
    }

    fn find_attribute(&self, is_match: impl Fn(QName<'_>) -> bool) -> Option<String> {
        let mut attributes = self.0.attributes();
        // The check for repeated names takes quadratic time.
        let mut attributes = attributes.with_checks(false).map_while(Result::ok);
        let found = attributes.find(|attribute| is_match(attribute.key))?;
        Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
    }

    pub fn has(&self, name: &str, value: &str) -> bool {
        self.get(name).is_some_and(|found| found == value)
    }
}

pub trait Visitor {
    /// Returns whether to go into the element. If not, it is not closed either.
    fn open(&mut self, element: &Element<'_>) -> bool;

    fn close(&mut self, _name: &str) {}

    fn text(&mut self, _text: &str) {}
}

pub fn visit(bytes: Vec<u8>, visitor: &mut impl Visitor) -> Result<(), ExtractionError> {
    let xml = decode_declared(bytes, Decoder::default())
        .map_err(|_| ExtractionError::damaged("an XML part is not in its declared encoding"))?
        .text;
    let mut reader = Reader::from_str(&xml);
    reader.config_mut().expand_empty_elements = true;
    let (mut depth, mut skipped_depth) = (0, 0);
    loop {
        match reader.read_event().map_err(ExtractionError::damaged)? {
            Event::Start(start) => {
                depth += 1;
                check_depth(depth)?;
                if skipped_depth > 0 || !visitor.open(&Element(start)) {
                    skipped_depth += 1;
                }
            }
            Event::End(end) => {
                depth = depth.saturating_sub(1);
                match skipped_depth {
                    0 => visitor.close(end.local_name().into_inner()),
                    _ => skipped_depth -= 1,
                }
            }
            Event::Eof if depth > 0 => {
                return Err(ExtractionError::damaged("an XML part ends early"));
            }
            Event::Eof => return Ok(()),
            _ if skipped_depth > 0 => {}
            Event::Text(text) => visitor.text(&text),
            Event::CData(text) => visitor.text(&text),
            Event::GeneralRef(reference) => match reference.resolve_char_ref() {
                Ok(Some(character)) => visitor.text(character.encode_utf8(&mut [0; 4])),
                _ => visitor.text(resolve_xml_entity(&reference).unwrap_or_default()),
            },
            _ => {}
        }
    }
}

/// For a part that says everything in attributes.
pub fn each_element(
    bytes: Vec<u8>,
    action: impl FnMut(&Element<'_>),
) -> Result<(), ExtractionError> {
    struct Each<F>(F);

    impl<F: FnMut(&Element<'_>)> Visitor for Each<F> {
        fn open(&mut self, element: &Element<'_>) -> bool {
            self.0(element);
            true
        }
    }

    visit(bytes, &mut Each(action))
}
