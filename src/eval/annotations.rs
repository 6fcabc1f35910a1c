//! Reading PAN's XML, truth and detections alike.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::path::Path;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::error::{Error, Result};

type Problem = Box<dyn std::error::Error + Send + Sync>;

/// A case or a detection.
#[derive(Clone, Debug)]
pub(super) struct Annotation {
    pub document: String,
    pub source: String,
    /// The characters in the document, and those in the source.
    pub ranges: [Range<u64>; 2],
    pub kind: String,
}

impl Annotation {
    pub fn pair(&self) -> (&str, &str) {
        (&self.document, &self.source)
    }
}

/// The passages that some PAN XML files name, and the documents that the files are about.
#[derive(Clone, Debug, Default)]
pub struct Annotations {
    pub(super) documents: BTreeSet<String>,
    pub(super) passages: Vec<Annotation>,
}

impl Annotations {
    /// Reads one file, or all `.xml` files in a directory and its subdirectories.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let (path, mut all) = (path.as_ref(), Self::default());
        if path.is_dir() {
            all.read_folder(path)?
        } else {
            all.read_file(path)?
        }
        if all.documents.is_empty() {
            return Err(Error::InvalidOption(format!("{}: holds no PAN XML", path.display())));
        }
        Ok(all)
    }

    fn read_folder(&mut self, folder: &Path) -> Result<()> {
        let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let mut entries = entries.map_err(Error::io(folder))?;
        entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            let path = entry.path();
            if entry.file_type().map_err(Error::io(&path))?.is_dir() {
                self.read_folder(&path)?;
            } else if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("xml")) {
                self.read_file(&path)?;
            }
        }
        Ok(())
    }

    fn read_file(&mut self, path: &Path) -> Result<()> {
        let invalid =
            |problem| io::Error::new(ErrorKind::InvalidData, format!("not PAN XML: {problem}"));
        let read = fs::read_to_string(path).and_then(|xml| self.parse(&xml).map_err(invalid));
        read.map_err(Error::io(path))
    }

    fn parse(&mut self, xml: &str) -> Result<(), Problem> {
        let mut reader = Reader::from_str(xml);
        reader.config_mut().expand_empty_elements = true;
        let (mut document, mut depth) = (String::new(), 0);
        loop {
            match reader.read_event()? {
                Event::Start(element) => {
                    let attributes = Attributes::of(&element)?;
                    if depth == 0 {
                        document = attributes.text("reference")?.to_owned();
                        self.documents.insert(document.clone());
                    } else if element.local_name().as_ref() == "feature"
                        && let Ok(source) = attributes.text("source_reference")
                    {
                        self.passages.push(Annotation {
                            document: document.clone(),
                            source: source.to_owned(),
                            ranges: [attributes.range("this")?, attributes.range("source")?],
                            kind: attributes.kind().to_owned(),
                        });
                    }
                    depth += 1;
                }
                Event::End(_) => depth -= 1,
                Event::Eof if depth > 0 || document.is_empty() => Err("it has no whole document")?,
                Event::Eof => return Ok(()),
                _ => {}
            }
        }
    }
}

struct Attributes(HashMap<String, String>);

impl Attributes {
    fn of(element: &BytesStart) -> Result<Self, Problem> {
        let mut all = HashMap::new();
        for attribute in element.attributes() {
            let attribute = attribute?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0)?;
            all.insert(attribute.key.as_ref().to_owned(), value.into_owned());
        }
        Ok(Self(all))
    }

    fn text(&self, name: &str) -> Result<&str, String> {
        self.0.get(name).map(String::as_str).ok_or_else(|| format!("an element has no {name}"))
    }

    fn range(&self, side: &str) -> Result<Range<u64>, String> {
        let number = |field| {
            let name = format!("{side}_{field}");
            let number = self.text(&name)?.trim().parse::<u32>();
            number.map(u64::from).map_err(|error| format!("{name}: {error}"))
        };
        let offset = number("offset")?;
        Ok(offset..offset + number("length")?)
    }

    fn kind(&self) -> &str {
        if self.text("translation") == Ok("true") {
            return "translated";
        }
        let named = ["obfuscation", "type"].into_iter().filter_map(|name| self.text(name).ok());
        named.into_iter().find(|kind| !kind.is_empty()).unwrap_or("unspecified")
    }
}
