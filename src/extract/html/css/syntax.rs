//! Statement boundaries, and the call into the CSS parser.
//!
//! `raffia` stops at the first syntax error and recurses without a limit, whereas a browser
//! discards only the invalid statement. So it receives one bounded construct at a time.

use raffia::{Parse, Parser, Syntax};

/// A declaration or an at-rule without a block, or a rule with its block.
pub struct Statement<'a> {
    pub prelude: &'a str,
    pub block: Option<&'a str>,
}

pub fn split_statements(mut source: &str) -> impl Iterator<Item = Statement<'_>> {
    std::iter::from_fn(move || {
        source = skip_trivia(source);
        if source.is_empty() {
            return None;
        }
        let (prelude, delimiter, rest) = split_at_delimiter(source, b";{");
        source = rest;
        let block = (delimiter == Some(b'{')).then(|| {
            let (block, _, rest) = split_at_delimiter(rest, b"}");
            source = rest;
            block
        });
        Some(Statement { prelude: prelude.trim_ascii_end(), block })
    })
}

/// Skips white space, comments, and the HTML and XML delimiters that may wrap a style sheet.
fn skip_trivia(mut source: &str) -> &str {
    loop {
        source = source.trim_ascii_start();
        let mut delimiters = ["<!--", "-->", "<![CDATA[", "]]>", "\u{feff}"].into_iter();
        if let Some(comment) = source.strip_prefix("/*") {
            source = comment.split_once("*/").unwrap_or_default().1;
        } else if let Some(rest) = delimiters.find_map(|delimiter| source.strip_prefix(delimiter)) {
            source = rest;
        } else {
            return source;
        }
    }
}

/// Splits at the first of `delimiters` outside brackets, strings and comments.
fn split_at_delimiter<'a>(source: &'a str, delimiters: &[u8]) -> (&'a str, Option<u8>, &'a str) {
    let bytes = source.as_bytes();
    let (mut index, mut depth, mut quote) = (0, 0_usize, None);
    while let Some(&byte) = bytes.get(index) {
        match byte {
            b'\\' => index += 1,
            _ if quote.is_some() => quote = quote.filter(|&quote| quote != byte && byte != b'\n'),
            _ if depth == 0 && delimiters.contains(&byte) => {
                return (&source[..index], Some(byte), &source[index + 1..]);
            }
            b'"' | b'\'' => quote = Some(byte),
            b'/' if bytes.get(index + 1) == Some(&b'*') => {
                index = source[index + 2..].find("*/").map_or(bytes.len(), |end| index + end + 3);
            }
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        index += 1;
    }
    (source, None, "")
}

/// `None` if `source` is invalid, or could make the parser recurse deeply.
pub fn parse_construct<'s, T: Parse<'s, 's>>(source: &'s str) -> Option<T> {
    const MAX_BRACKET_COUNT: usize = 12;
    const MAX_CONSTRUCT_BYTES: usize = 4096;
    let bracket_count = source.bytes().filter(|byte| matches!(byte, b'(' | b'{' | b'[')).count();
    if bracket_count > MAX_BRACKET_COUNT || source.len() > MAX_CONSTRUCT_BYTES {
        return None;
    }
    Parser::new(source, Syntax::Css).parse().ok()
}

/// The items of a comma-separated list.
pub fn split_list(source: &str) -> impl Iterator<Item = &str> {
    let mut remaining = Some(source);
    std::iter::from_fn(move || {
        let (item, delimiter, rest) = split_at_delimiter(remaining?, b",");
        remaining = delimiter.map(|_| rest);
        Some(item.trim_ascii())
    })
}

/// The text of an identifier, with its escapes resolved.
pub fn get_identifier<'a>(identifier: &'a raffia::ast::InterpolableIdent<'_>) -> &'a str {
    identifier.as_literal().map_or("", |literal| &literal.name)
}
