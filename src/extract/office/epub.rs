//! EPUB: HTML and SVG pages in the order of the book's spine.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::package::{Package, resolve};
use super::xml::each_element;
use crate::error::Cause;
use crate::extract::decode::Decoder;
use crate::extract::document::Document;
use crate::extract::error::ExtractionError;
use crate::extract::html::{PageReader, StyleSheet, decode_declared};

pub const CONTAINER: &str = "META-INF/container.xml";
const MAX_LISTED_PAGE_COUNT: usize = 10;

pub fn parse(package: &mut Package<'_>) -> Result<Document, ExtractionError> {
    // Fonts are often encrypted in books whose text is not.
    let mut encrypted = HashSet::new();
    each_element(package.optional("META-INF/encryption.xml")?.unwrap_or_default(), |element| {
        encrypted.extend(element.get("URI").map(|link| resolve("", &link)));
    })?;
    let spine = read_spine(package)?;
    let package = RefCell::new(package);
    let mut sheets = HashMap::new();
    let mut reader = PageReader::new(Box::new(|base, url| {
        let name = resolve(base, url);
        let sheet = sheets.entry(name.clone()).or_insert_with(|| {
            let bytes = package.borrow_mut().optional(&name).ok()??;
            Some(Rc::new(StyleSheet::parse(&String::from_utf8_lossy(&bytes))))
        });
        Some((name, sheet.clone()?))
    }));
    let (mut missing_pages, mut image_pages) = (Vec::new(), Vec::new());
    for SpineItem { name, is_markup } in &spine {
        if encrypted.contains(name) {
            return Err(ExtractionError::new(Cause::Encrypted, "the book is locked by DRM"));
        }
        let bytes = if *is_markup { package.borrow_mut().optional(name)? } else { None };
        let is_image = match bytes {
            Some(bytes) => reader.read_page(name, decode_declared(bytes, Decoder::default())?)?,
            None if *is_markup => {
                missing_pages.push(name.as_str());
                false
            }
            None => true,
        };
        // Nearly every book starts with a cover image.
        if is_image && *name != spine[0].name {
            image_pages.push(name.as_str());
        }
    }
    if missing_pages.len() == spine.len() {
        return Err(ExtractionError::damaged("no page of the spine is in the package"));
    }
    let mut document = reader.finish_document();
    document.warnings.extend(format_warning("pages missing from the package", &missing_pages));
    document.warnings.extend(format_warning("pages with images and no text", &image_pages));
    Ok(document)
}

fn format_warning(description: &str, pages: &[&str]) -> Option<String> {
    let listed = &pages[..pages.len().min(MAX_LISTED_PAGE_COUNT)];
    (!pages.is_empty()).then(|| format!("{description} ({} in all): {listed:?}", pages.len()))
}

struct SpineItem {
    name: String,
    /// HTML or SVG, as opposed to a raster image.
    is_markup: bool,
}

/// Each page once, in reading order.
fn read_spine(package: &mut Package<'_>) -> Result<Vec<SpineItem>, ExtractionError> {
    let mut root = None;
    each_element(package.required(CONTAINER)?, |element| {
        root = root.take().or_else(|| element.get("full-path"));
    })?;
    let root = resolve("", &root.unwrap_or_default());
    let (mut items, mut order) = (HashMap::new(), Vec::new());
    each_element(package.required(&root)?, |element| match element.name() {
        "item" => {
            let is_markup = element.get("media-type").is_none_or(|media_type| {
                media_type.contains("ml") || media_type.starts_with("text/")
            });
            let item =
                element.get("href").map(|url| SpineItem { name: resolve(&root, &url), is_markup });
            items.extend(element.get("id").zip(item));
        }
        "itemref" => order.extend(element.get("idref")),
        _ => {}
    })?;
    Ok(order.iter().filter_map(|id| items.remove(id)).collect())
}
