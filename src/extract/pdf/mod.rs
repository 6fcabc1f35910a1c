//! PDF. For each page, `content` and `annotations` produce glyphs, `visibility` marks the hidden
//! ones, and `lines` assembles them in reading order. `layout` then assigns the lines of all pages
//! to regions, `output` writes them, and `stats` validates the result.

mod annotations;
mod backdrop;
mod columns;
mod content;
mod font;
mod layers;
mod layout;
mod lines;
mod output;
mod overprint;
mod page_content;
mod page_text;
mod path;
mod portfolio;
mod spelling;
mod state;
mod stats;
mod visibility;
mod words;

use hayro_syntax::object::Dict;
use hayro_syntax::{LoadPdfError, Pdf};
use memchr::memmem;

use super::compound::append_part;
use super::limits::{ResourceBudget, check_text_size};
use super::{Document, ExtractionError};
use crate::error::Cause;
use content::FileContext;
use font::Fonts;
use layers::HiddenLayers;
use page_text::PageText;
use portfolio::EmbeddedFile;
use stats::{ExtractionStats, check_complete};

const MAX_PORTFOLIO_DEPTH: usize = 4;
/// Charged for each file of a portfolio, so that exponentially nested ones exhaust the budget.
const EMBEDDED_FILE_COST: u64 = 1 << 16;

/// Reads a file of a portfolio that is not a PDF, given its name.
type MemberParser = fn(&str, Vec<u8>) -> Result<Document, ExtractionError>;

pub fn parse(bytes: Vec<u8>, parse_member: MemberParser) -> Result<Document, ExtractionError> {
    let budget = ResourceBudget::for_packed(bytes.len() as u64);
    parse_file(bytes, parse_member, &budget, 0)
}

/// `depth` is the number of enclosing portfolios.
fn parse_file(
    bytes: Vec<u8>,
    parse_member: MemberParser,
    budget: &ResourceBudget,
    depth: usize,
) -> Result<Document, ExtractionError> {
    check_complete(&bytes)?;
    let pdf = Pdf::new(bytes).map_err(|error| match error {
        LoadPdfError::Decryption(_) => ExtractionError::encrypted(),
        LoadPdfError::Invalid => ExtractionError::damaged("not a valid PDF file"),
    })?;
    let catalog: Dict<'_> = pdf.xref().get(pdf.xref().root_id()).unwrap_or_default();
    let files = portfolio::list_portfolio_files(&catalog);
    let mut document = match parse_pages(&pdf, HiddenLayers::from_catalog(&catalog), budget) {
        // The cover of a portfolio is often only a picture.
        Err(error) if !files.is_empty() && error.cause == Cause::Scanned => {
            let warnings = vec![format!("the cover of the portfolio is not read: {error}")];
            Document { warnings, ..Document::default() }
        }
        result => result?,
    };
    if catalog.get("NeedsRendering") == Some(true) {
        document.warnings.push("the content of its XFA form is not read; print it to PDF".into());
    }
    let mut errors = Vec::new();
    for file in &files {
        let label = format!("portfolio file \"{}\"", file.name);
        match parse_embedded_file(file, parse_member, budget, depth + 1) {
            Ok(member) => append_part(&mut document, member, &label)?,
            Err(error) if error.cause == Cause::Oversized => return Err(error),
            Err(error) => {
                errors.push(ExtractionError::new(
                    error.cause,
                    format!("{label} is not read: {error}"),
                ));
            }
        }
    }
    // The cover alone is not the document.
    if !files.is_empty() && errors.len() == files.len() {
        return Err(errors.swap_remove(0));
    }
    document.warnings.extend(errors.into_iter().map(|error| error.reason));
    Ok(document)
}

fn parse_pages(
    pdf: &Pdf,
    hidden_layers: HiddenLayers,
    budget: &ResourceBudget,
) -> Result<Document, ExtractionError> {
    let mut context = FileContext { fonts: Fonts::new(), hidden_layers, budget: budget.clone() };
    let mut stats = ExtractionStats::default();
    let (mut pages, mut text_size) = (Vec::new(), 0);
    for page in pdf.pages().iter() {
        let mut content = content::interpret_page(page, &mut context)?;
        annotations::interpret_annotations(page, &mut context, &mut content)?;
        visibility::resolve_visibility(&mut content);
        stats.record_page(&content);
        let page = PageText::new(content);
        text_size += page.lines.iter().map(|line| line.text.len() + 1).sum::<usize>();
        check_text_size(text_size)?;
        pages.push(page);
    }
    layout::assign_regions(&mut pages);
    pages.iter_mut().for_each(visibility::discard_hidden_labels);
    let document = output::write_pages(&pages);
    Ok(Document { warnings: stats.validate(&document.text)?, ..document })
}

fn parse_embedded_file(
    file: &EmbeddedFile<'_>,
    parse_member: MemberParser,
    budget: &ResourceBudget,
    depth: usize,
) -> Result<Document, ExtractionError> {
    /// Viewers accept a header that starts within this many bytes.
    const MAX_HEADER_OFFSET: usize = 1024;
    if depth > MAX_PORTFOLIO_DEPTH {
        let reason = format!("portfolios are nested more than {MAX_PORTFOLIO_DEPTH} levels deep");
        return Err(ExtractionError::new(Cause::Oversized, reason));
    }
    let bytes = file.stream.as_ref().and_then(|stream| stream.decoded_data().ok());
    let bytes = bytes.ok_or_else(|| ExtractionError::damaged("its stream cannot be decoded"))?;
    budget.spend(EMBEDDED_FILE_COST + bytes.len() as u64)?;
    if memmem::find(&bytes[..bytes.len().min(MAX_HEADER_OFFSET)], b"%PDF-").is_some() {
        return parse_file(bytes.into_owned(), parse_member, budget, depth);
    }
    let mut member = parse_member(&file.name, bytes.into_owned())?;
    budget.spend(member.text.len() as u64)?;
    // A file without pages counts as one page.
    if member.pages.is_empty() {
        member.pages.push(0);
    }
    Ok(member)
}
