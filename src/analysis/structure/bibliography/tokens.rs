//! Words, classified by their role in a reference entry.

use wide::u8x16;

use super::anchors::is_year;
use super::headings::is_heading;
use super::lexicon::{WordClass, get_word_class, make_key};
use crate::analysis::region::Region;
use crate::analysis::structure::lines::ends_sentence;
use crate::analysis::structure::simd::match_letters;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    /// A whole line that is the heading of a list.
    Heading,
    /// A horizontal rule.
    Rule,
    /// "[12]" or "[Ng04]".
    Label,
    /// "12", "12." or "(12)", which is a label at the start of a sentence.
    SmallNumber,
    /// "J.", "J.-P." or "JP,".
    Initials,
    Capitalized,
    Lowercase,
    /// Letters of a script without case.
    Uncased,
    Clause,
    Article,
    Connector,
    Month,
    Year,
    /// A page range, a volume with its issue, a URL or an identifier.
    Locator,
    /// A word such as "Proceedings" or "vol.".
    Venue,
    /// Another number or a mathematical symbol.
    Symbol,
    Punctuation,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
    pub kind: TokenKind,
    /// The number of line breaks before it.
    pub line_break_count: usize,
    /// The number of words that it stands for: several in a script without spaces.
    pub word_count: usize,
    pub ends_sentence: bool,
}

impl Token<'_> {
    pub fn get_end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn ends_with_comma(&self) -> bool {
        self.text.ends_with([',', ';', '，', '、', '；', '،'])
    }

    pub fn ends_with_punctuation(&self) -> bool {
        !self.text.ends_with(char::is_alphanumeric)
    }
}

/// Iterates over the tokens of `text` from `position`, without those in the `skipped` regions.
pub struct Tokens<'a> {
    pub text: &'a str,
    pub position: usize,
    pub skipped: &'a [Region],
    pub lowercase_buffer: String,
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Token<'a>> {
        self.read_plain_word().or_else(|| self.read_token())
    }
}

impl<'a> Tokens<'a> {
    /// The fast path of `read_token`, for a word of up to 15 ASCII letters that follows one space
    /// and precedes white space or ", ".
    #[inline(always)]
    fn read_plain_word(&mut self) -> Option<Token<'a>> {
        let start = self.position + 1;
        let [b' ', window @ ..] = self.text.as_bytes()[self.position..].first_chunk::<19>()? else {
            return None;
        };
        let lanes = u8x16::from_array(*window.first_chunk()?);
        let length = (match_letters(lanes).to_bitmask() as u16).trailing_ones() as usize;
        // "AB," is a pair of initials.
        let text_length = length + usize::from((window[length] == b',') & (length > 2));
        if !(1..16).contains(&length)
            || !window[text_length].is_ascii_whitespace()
            || window.starts_with(b"http")
            || self.position == 0
            || self.skipped.first().is_some_and(|region| region.start as usize <= start)
        {
            return None;
        }
        let text = &self.text[start..start + text_length];
        let lowercase = u128::from_le_bytes((lanes | u8x16::splat(0x20)).to_array());
        let class = get_word_class(&(lowercase & ((1 << (8 * length)) - 1), 0));
        let is_capitalized = window[0].is_ascii_uppercase();
        let kind = match classify_known_word(class, text, &text[..length], is_capitalized) {
            Some((kind, _)) => kind,
            None if is_capitalized => TokenKind::Capitalized,
            None => TokenKind::Lowercase,
        };
        self.position = start + text_length;
        Some(Token { text, start, kind, line_break_count: 0, word_count: 1, ends_sentence: false })
    }

    fn read_token(&mut self) -> Option<Token<'a>> {
        let mut line_break_count = usize::from(self.position == 0);
        let mut is_interrupted = false;
        let rest = loop {
            let unread = &self.text[self.position..];
            let rest = unread.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
            let gap = &unread.as_bytes()[..unread.len() - rest.len()];
            if gap != b" " {
                let count_bytes = |byte: u8| gap.iter().filter(|&&other| other == byte).count();
                line_break_count +=
                    count_bytes(b'\n').max(count_bytes(b'\r')) + count_bytes(b'\x0c');
            }
            self.position += gap.len();
            let is_behind = |region: &Region| region.end as usize <= self.position;
            if self.skipped.first().is_some_and(is_behind) {
                self.skipped = &self.skipped[self.skipped.partition_point(is_behind)..];
            }
            match self.skipped.first().filter(|region| region.start as usize <= self.position) {
                Some(region) => (self.position, is_interrupted) = (region.end as usize, true),
                None if rest.is_empty() => return None,
                None => break rest,
            }
        };
        let line_break_count = if is_interrupted { 1 } else { line_break_count };
        let heading = (line_break_count > 0).then(|| match_heading(rest)).flatten();
        let text = heading.unwrap_or_else(|| split_word(rest));
        let start = self.position;
        self.position += text.len();
        let (kind, is_abbreviation) = match heading {
            Some(_) => (TokenKind::Heading, false),
            None => classify_word(text, &mut self.lowercase_buffer),
        };
        // A word of a script without spaces has about two characters of three bytes.
        let is_unspaced = kind == TokenKind::Uncased && text.contains(is_unspaced);
        let word_count = if is_unspaced { text.len().div_ceil(7) } else { 1 };
        let ends_sentence = heading.is_some() || !is_abbreviation && ends_sentence(text);
        Some(Token { text, start, kind, line_break_count, word_count, ends_sentence })
    }
}

fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}')
}

fn match_heading(rest: &str) -> Option<&str> {
    let prefix = &rest.as_bytes()[..rest.len().min(100)];
    let line = &rest[..memchr::memchr3(b'\n', b'\r', b'\x0c', prefix)?];
    // In lowercase it is the last word of a wrapped sentence.
    let is_wrapped = line.starts_with(char::is_lowercase) && line.ends_with('.');
    (!is_wrapped && is_heading(line)).then(|| line.trim_end())
}

/// Returns the prefix of `rest` up to white space, or through punctuation that needs no space
/// after it.
fn split_word(rest: &str) -> &str {
    let mut previous = ' ';
    // No boundary lies inside a run of ASCII letters and digits.
    let run_length = rest.bytes().take_while(u8::is_ascii_alphanumeric).count();
    for (offset, character) in rest[run_length..].char_indices() {
        let offset = run_length + offset;
        let is_boundary = match previous {
            '，' | '、' | '。' | '．' | '；' | '：' | '）' => true,
            ']' => character.is_alphabetic(),
            ',' | '.' => is_unspaced(character) || previous == ',' && character.is_uppercase(),
            _ => is_unspaced(previous) && matches!(character, '[' | '(' | '（'),
        };
        let follows_unspaced = matches!(previous, ',' | '.')
            && character.is_ascii_digit()
            && rest[..offset - 1].ends_with(is_unspaced);
        if character.is_whitespace() || is_boundary || follows_unspaced {
            return &rest[..offset];
        }
        previous = character;
    }
    rest
}

/// Returns the kind of `text`, and whether a period after it marks an abbreviation.
fn classify_word(text: &str, lowercase: &mut String) -> (TokenKind, bool) {
    let word = text.trim_matches(|character: char| !character.is_alphanumeric());
    let Some(first) = word.chars().next() else {
        let kind = match text {
            "&" => TokenKind::Connector,
            "//" => TokenKind::Venue,
            _ if text.len() >= 8 && text.bytes().all(|b| b == b'_') => TokenKind::Rule,
            _ if text.contains(|c: char| matches!(c, '=' | '+' | '|' | '∀'..='⋿')) => {
                TokenKind::Symbol
            }
            _ => TokenKind::Punctuation,
        };
        return (kind, false);
    };
    let has_digit = word.bytes().any(|byte| byte.is_ascii_digit());
    if text.starts_with(['[', '［']) && text.len() <= 14 {
        if has_digit && text.ends_with([']', '］']) && !word.contains(',') {
            return (TokenKind::Label, false);
        }
        // The document type of GB/T 7714
        if matches!(word, "J" | "M" | "C" | "D" | "N" | "R" | "P" | "EB/OL" | "Online") {
            return (TokenKind::Venue, false);
        }
    }
    if text.starts_with("\\bibitem") {
        return (TokenKind::Label, false);
    }
    let prefixes = ["http", "www.", "doi:", "doi.", "DOI:", "arXiv:", "abs/"];
    if prefixes.iter().any(|prefix| word.starts_with(prefix)) {
        return (TokenKind::Locator, false);
    }
    if word == "n.d" {
        return (TokenKind::Year, false);
    }
    if first.is_ascii_digit() {
        return (classify_number(word), false);
    }
    let has_period = text.trim_end_matches([',', ';', ':', ')', ']', '，', '；']).ends_with('.');
    let is_initial = |part: &str| {
        let mut characters = part.chars();
        characters.next().is_none_or(char::is_uppercase) && characters.next().is_none()
    };
    if has_period && word.len() <= 12 && word.split(['.', '-']).all(is_initial) {
        return (TokenKind::Initials, true);
    }
    if word.len() <= 2 && word.bytes().all(|b| b.is_ascii_uppercase()) && text.ends_with([',', '.'])
    {
        return (TokenKind::Initials, false);
    }
    lowercase.clear();
    if word.is_ascii() {
        lowercase.push_str(word);
        lowercase.make_ascii_lowercase();
    } else {
        lowercase.extend(word.chars().flat_map(char::to_lowercase));
    }
    let is_capitalized = first.is_uppercase();
    let class = make_key(lowercase).and_then(|key| get_word_class(&key));
    if let Some(result) = classify_known_word(class, text, word, is_capitalized) {
        return result;
    }
    let kind = match class {
        Some(WordClass::Abbreviation) if has_period => return (TokenKind::Venue, true),
        _ if is_capitalized => TokenKind::Capitalized,
        _ if word.contains(['=', '(', '_']) || matches!(first, '𝐀'..='𝟿') => {
            TokenKind::Symbol
        }
        _ if first.is_lowercase() => return (TokenKind::Lowercase, matches!(word, "e.g" | "i.e")),
        _ => TokenKind::Uncased,
    };
    (kind, false)
}

/// As `classify_word`, if the `class` of `word` applies to it. `word` is `text` without its
/// punctuation.
#[inline]
fn classify_known_word(
    class: Option<WordClass>,
    text: &str,
    word: &str,
    is_capitalized: bool,
) -> Option<(TokenKind, bool)> {
    Some(match class? {
        WordClass::Field => (TokenKind::Venue, word.len() <= 4),
        WordClass::Venue if is_capitalized => (TokenKind::Venue, false),
        WordClass::Month if is_capitalized => (TokenKind::Month, word.len() <= 4),
        WordClass::Clause if word == "May" => (TokenKind::Month, false),
        // "He," and "Will." are names.
        WordClass::Clause if !is_capitalized || word.len() == text.len() => {
            (TokenKind::Clause, false)
        }
        WordClass::Article => (TokenKind::Article, false),
        WordClass::Connector if !is_capitalized => (TokenKind::Connector, word == "al"),
        _ => return None,
    })
}

fn classify_number(word: &str) -> TokenKind {
    let rest = word.trim_start_matches(|character: char| character.is_ascii_digit());
    let digits = &word.as_bytes()[..word.len() - rest.len()];
    let is_numeric = |c: char| c.is_ascii_digit() || "-–—:()，,;".contains(c);
    if is_year(digits)
        && (rest.len() <= 1 && rest != "s" || rest.starts_with([';', ',', ':', '年']))
    {
        TokenKind::Year
    } else if rest.is_empty() && digits.len() <= 3 {
        TokenKind::SmallNumber
    } else if rest.starts_with(['-', '–', '—', ':', '(']) && rest.chars().all(is_numeric) {
        // A range of years is a period of time.
        let is_period =
            is_year(digits) && rest.starts_with(['-', '–']) && digits < b"2030".as_slice();
        if is_period { TokenKind::Punctuation } else { TokenKind::Locator }
    } else if digits == b"10" && rest.starts_with('.') && rest.contains('/') {
        TokenKind::Locator
    } else if rest.starts_with(char::is_alphabetic) {
        TokenKind::Lowercase
    } else {
        TokenKind::Symbol
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::region::RegionKind;

    #[test]
    fn reads_plain_words_as_general_path_does() {
        let mut random = fastrand::Rng::with_seed(1);
        let words: Vec<&str> = "the He May may Press press pp vol al van Van AB A ed June river \
            Adler http https proceedings transportations characterization References 1998 é"
            .split(' ')
            .collect();
        let separators = [" ", " ", " ", ", ", ",", ". ", "\n", ",\n", "  ", "\u{a0}", "\x0b"];
        let mut generate_word =
            || [*random.choice(&words).unwrap(), random.choice(separators).unwrap()].concat();
        let text = String::from(" ") + &(0..5000).map(|_| generate_word()).collect::<String>();
        let get_offset = |offset: usize| text.floor_char_boundary(offset) as u32;
        let make_region = |start: usize| Region {
            start: get_offset(start),
            end: get_offset(start + 20),
            kind: RegionKind::Footnote,
        };
        let skipped: Vec<Region> = (100..20_000).step_by(300).map(make_region).collect();
        let make_tokens = || Tokens {
            text: &text,
            position: 0,
            skipped: &skipped,
            lowercase_buffer: String::new(),
        };
        let (mut actual, mut expected) = (make_tokens(), make_tokens());
        while let Some(token) = expected.read_token() {
            assert_eq!(actual.next(), Some(token));
        }
        assert_eq!(actual.next(), None);
    }
}
