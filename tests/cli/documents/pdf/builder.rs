//! Generates PDF files.

use plagindex::Document;

use crate::documents::read;

pub const IMAGE: &str = "q 600 0 0 800 0 0 cm /Image Do Q";

/// Builds a file whose pages measure 600 by 800 points and share these resources:
///
/// - fonts: `/F` Helvetica, `/Bold`, `/Bitmap` a Type 3 font as TeX generates, and `/Lost` one
///   without a Unicode mapping;
/// - XObjects: `/Image`, `/Loop` a recursive form, and those of `add_form`;
/// - graphics states: `/SetFont`, `/Translucent`, `/Multiply` and `/Masked`.
pub struct PdfBuilder {
    /// The objects numbered from 3; the catalog and the page tree are 1 and 2.
    objects: Vec<String>,
    page_references: String,
    x_objects: String,
}

impl PdfBuilder {
    pub fn new() -> Self {
        let font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>";
        let objects = vec![
            font.to_owned(),
            font.replace("Helvetica", "Helvetica-Bold"),
            format!(
                "<</Type/Font/Subtype/Type3/FontMatrix[1 0 0 1 0 0]/FontBBox[0 0 80 80]\
                 /CharProcs<<>>/Encoding<</Differences[12/a12 110/a110 101/a101]>>/FirstChar 0\
                 /LastChar 127/Widths[{}]>>",
                "42 ".repeat(128)
            ),
            "<</Type/Font/Subtype/Type0/BaseFont/X/Encoding/Identity-H/DescendantFonts[<</Subtype\
             /CIDFontType2/BaseFont/X>>]>>"
                .to_owned(),
        ];
        let mut builder =
            Self { objects, page_references: String::new(), x_objects: String::new() };
        let entries = "/Subtype/Image/Width 1/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8";
        builder.x_objects = format!("/Image {}", builder.add_stream(entries, "x"));
        builder.add_form("Loop", "0 0 9 9", &"/Loop Do ".repeat(9));
        builder
    }

    /// Returns a reference to the object.
    pub fn add_object(&mut self, object: String) -> String {
        self.objects.push(object);
        format!("{} 0 R", self.objects.len() + 2)
    }

    pub fn add_stream(&mut self, entries: &str, data: &str) -> String {
        self.add_object(format!("<<{entries}/Length {}>>\nstream\n{data}\nendstream", data.len()))
    }

    pub fn add_form(&mut self, name: &str, bounds: &str, instructions: &str) -> String {
        let reference = self.add_stream(&format!("/Subtype/Form/BBox[{bounds}]"), instructions);
        self.x_objects += &format!("/{name} {reference}");
        reference
    }

    pub fn add_page_entries(&mut self, entries: &str) {
        let reference = self.add_object(format!("<</Type/Page/Parent 2 0 R{entries}>>"));
        self.page_references += &format!("{reference} ");
    }

    pub fn add_page(&mut self, instructions: &str, entries: &str) {
        let contents = self.add_stream("", instructions);
        self.add_page_entries(&format!("/Contents {contents}{entries}"));
    }

    pub fn build(self, catalog_entries: &str) -> Vec<u8> {
        let Self { objects, page_references, x_objects } = self;
        let catalog = format!("<</Type/Catalog/Pages 2 0 R{catalog_entries}>>");
        let page_tree = format!(
            "<</Type/Pages/Kids[{page_references}]/Count {}/MediaBox[0 0 600 800]/Resources<<\
             /Font<</F 3 0 R/Bold 4 0 R/Bitmap 5 0 R/Lost 6 0 R>>/XObject<<{x_objects}>>\
             /ExtGState<</SetFont<</Font[3 0 R 10]>>/Translucent<</ca 0.4>>\
             /Multiply<</BM/Multiply>>/Masked<</SMask<</S/Alpha>>>>>>>>>>",
            page_references.matches('R').count()
        );
        let (mut file, mut table) = ("%PDF-1.4\n".to_owned(), "0000000000 65535 f \n".to_owned());
        for (number, object) in (1..).zip([catalog, page_tree].iter().chain(&objects)) {
            table += &format!("{:010} 00000 n \n", file.len());
            file += &format!("{number} 0 obj\n{object}\nendobj\n");
        }
        let (count, start) = (objects.len() + 3, file.len());
        let trailer = format!("trailer\n<</Size {count}/Root 1 0 R>>\nstartxref\n{start}\n%%EOF\n");
        format!("{file}xref\n0 {count}\n{table}{trailer}").into_bytes()
    }
}

/// A file with one page for each content stream.
pub fn build_pdf(pages: &[&str]) -> Vec<u8> {
    let mut builder = PdfBuilder::new();
    pages.iter().for_each(|instructions| builder.add_page(instructions, ""));
    builder.build("")
}

/// Reads a page with one text object that starts at (100, 500) in 10-point Helvetica.
pub fn read_page(instructions: &str) -> Document {
    read("a.pdf", build_pdf(&[&format!("BT /F 10 Tf 12 TL 100 500 Td {instructions} ET")]))
}
