//! The headings of reference lists.

const HEADINGS: &[&str] = &[
    "references",
    "reference list",
    "list of references",
    "references cited",
    "references and notes",
    "bibliography",
    "selected bibliography",
    "works cited",
    "works consulted",
    "literature cited",
    "cited literature",
    "literature",
    "sources",
    "reference",
    "sources cited",
    "select bibliography",
    "bibliographical references",
    "referenzen",
    "obras citadas",
    "referenties",
    "referenser",
    "litteratur",
    "lähteet",
    "piśmiennictwo",
    "irodalomjegyzék",
    "kaynaklar",
    "tài liệu tham khảo",
    "список використаних джерел",
    "література",
    "ביבליוגרפיה",
    "المصادر والمراجع",
    "bibliographie",
    "références",
    "références bibliographiques",
    "literatur",
    "literaturverzeichnis",
    "quellenverzeichnis",
    "quellen",
    "bibliografía",
    "referencias",
    "referencias bibliográficas",
    "bibliografia",
    "referências",
    "referências bibliográficas",
    "riferimenti bibliografici",
    "literatuur",
    "literatuurlijst",
    "literatura",
    "kaynakça",
    "daftar pustaka",
    "литература",
    "библиография",
    "список литературы",
    "список использованной литературы",
    "список использованных источников",
    "βιβλιογραφία",
    "المراجع",
    "منابع",
    "संदर्भ",
    "参考文献",
    "參考文獻",
    "引用文献",
    "참고문헌",
    "참고 문헌",
    "บรรณานุกรม",
    "เอกสารอ้างอิง",
];

/// The maximum length of a heading line with its numbering and markup, in bytes.
const MAX_ASCII_BYTES: usize = 40;
const MAX_BYTES: usize = 80;

/// For each length, a bit set of the first bytes (modulo 64) of the headings with that length.
const FIRST_BYTES_BY_LENGTH: [u64; MAX_BYTES] = {
    let (mut masks, mut index) = ([0; MAX_BYTES], 0);
    while index < HEADINGS.len() {
        let heading = HEADINGS[index].as_bytes();
        masks[heading.len()] |= 1 << (heading[0] % 64);
        index += 1;
    }
    masks
};

/// A bit set of the hashes of the last three bytes of the headings.
const SUFFIX_HASHES: [u64; 32] = {
    let (mut masks, mut index) = ([0; 32], 0);
    while index < HEADINGS.len() {
        let hash = hash_suffix(*HEADINGS[index].as_bytes().last_chunk().unwrap());
        masks[hash / 64] |= 1 << (hash % 64);
        index += 1;
    }
    masks
};

/// Returns 11 bits that are independent of ASCII case.
const fn hash_suffix([first, second, third]: [u8; 3]) -> usize {
    let key = u32::from_le_bytes([first, second, third, 0]) | 0x20_2020;
    (key.wrapping_mul(0x9e37_79b1) >> 21) as usize
}

/// Whether the ASCII bytes at the end of `line` show that it is not a heading.
fn has_other_suffix(line: &[u8]) -> bool {
    let is_markup = |byte: &u8| matches!(byte, b':' | b'.' | b'*' | b'_' | b'#' | b'}' | b' ');
    let length = line.iter().rposition(|byte| !is_markup(byte)).map_or(0, |offset| offset + 1);
    line[..length].last_chunk().is_some_and(|&suffix| {
        let hash = hash_suffix(suffix);
        (SUFFIX_HASHES[hash / 64] >> (hash % 64) & 1 == 0)
            & suffix.is_ascii()
            & suffix[2].is_ascii_graphic()
            & (line[0].is_ascii_graphic() & (line[0] != b'\\'))
    })
}

/// Whether `line` is short enough for a heading. Two bytes suffice to reject a long ASCII line.
#[inline]
pub fn can_be_heading(line: &[u8]) -> bool {
    line.len() <= MAX_ASCII_BYTES
        || line.len() <= MAX_BYTES && !line[line.len() / 2..][..2].is_ascii()
}

/// Whether `line` is the heading of a reference list, with any numbering or markup.
pub fn is_heading(line: &str) -> bool {
    can_be_heading(line.as_bytes()) && !has_other_suffix(line.as_bytes()) && match_title(line)
}

fn match_title(line: &str) -> bool {
    let line = line.trim();
    if line.starts_with("\\begin{thebibliography}") {
        return true;
    }
    let line = line
        .strip_prefix('\\')
        .map_or(line, |command| command.split_once('{').map_or(command, |(_, argument)| argument));
    let line = line.trim_start_matches(['I', 'V', 'X']).strip_prefix(". ").unwrap_or(line);
    let title = line
        .trim_start_matches(|character: char| !character.is_alphabetic())
        .trim_end_matches([':', '.', '*', '_', '#', '}', ' ', '：']);
    let Some(first) = title.chars().flat_map(char::to_lowercase).next() else { return false };
    let first_byte = first.encode_utf8(&mut [0; 4]).as_bytes()[0];
    FIRST_BYTES_BY_LENGTH.get(title.len()).is_some_and(|mask| mask >> (first_byte % 64) & 1 == 1)
        && HEADINGS.contains(&title.to_lowercase().as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suffix_filter_keeps_each_heading() {
        let prefixes =
            ["", "7. ", "IV. ", "## ", "\\section*{", "\u{a0}", "\\begin{thebibliography}"];
        let suffixes = ["", ":", "** ", "}", "：", "\t", "\u{a0}", ".\x0b", "{99}"];
        for heading in HEADINGS.iter().flat_map(|&heading| [heading.into(), heading.to_uppercase()])
        {
            for (prefix, suffix) in prefixes.iter().flat_map(|p| suffixes.map(|s| (p, s))) {
                let line = format!("{prefix}{heading}{suffix}");
                assert!(!(match_title(&line) && has_other_suffix(line.as_bytes())), "{line:?}");
            }
        }
        assert!(has_other_suffix(b"and so it ended."));
    }
}
