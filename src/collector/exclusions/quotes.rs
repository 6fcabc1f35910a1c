//! Text in quotation marks.
//!
//! A quotation must close in its own paragraph, so that a stray mark hides nothing.

use std::ops::Range;

/// Marks that close each other. Which way a mark curls differs by language, and so says nothing.
/// U+FFFD is what the marks of a Windows-1252 file become when it is read as UTF-8.
const FAMILIES: [&[char]; 6] = [
    &['"', '“', '”', '„', '‟', '＂', '\u{fffd}'],
    &['\'', '‘', '’', '‚', '`'],
    &['«', '»'],
    &['‹', '›'],
    &['「', '」'],
    &['『', '』'],
];

/// The byte ranges between quotation marks.
pub fn find(text: &str) -> Vec<Range<usize>> {
    let mut quotations = Vec::new();
    let mut open = [None::<(usize, char)>; FAMILIES.len()];
    let (mut before, mut line_is_blank) = (' ', true);
    for (position, mark) in text.char_indices() {
        let end = position + mark.len_utf8();
        let after = text[end..].chars().next().unwrap_or(' ');
        if mark == '\n' || (mark == '\r' && after != '\n') {
            if std::mem::replace(&mut line_is_blank, true) {
                open = Default::default();
            }
        } else if !mark.is_whitespace() {
            line_is_blank = false;
        }
        if !mark.is_alphanumeric()
            && let Some(family) = FAMILIES.iter().position(|family| family.contains(&mark))
        {
            match open[family] {
                Some((start, opener)) if closes(before, mark, after, opener) => {
                    quotations.push(start..position);
                    open[family] = None;
                }
                _ if opens(before, mark, after) => open[family] = Some((end, mark)),
                _ => {}
            }
        }
        before = mark;
    }
    quotations
}

/// Whether a space or punctuation would stand between this character and the next word.
fn needs_space(character: char) -> bool {
    character.is_alphanumeric()
        && !matches!(character, '\u{e00}'..='\u{eff}' | '\u{2e80}'..='\u{9fff}')
}

fn opens(before: char, mark: char, after: char) -> bool {
    match mark {
        '«' | '‹' | '「' | '『' | '„' => true,
        '」' | '』' => false,
        _ => {
            !needs_space(before)
                && !after.is_whitespace()
                && (mark != '’' && !matches!(before, '.' | ',' | '!' | '?') || mark == '“')
        }
    }
}

fn closes(before: char, mark: char, after: char, opener: char) -> bool {
    match mark {
        '«' | '»' | '‹' | '›' | '「' | '」' | '『' | '』' => mark != opener,
        '„' | '‚' | '`' => false,
        '”' if opener == '“' => true,
        _ => {
            !before.is_whitespace()
                && !needs_space(after)
                && !matches!((opener, mark), ('“', '“') | ('‘', '‘'))
        }
    }
}

#[cfg(test)]
mod tests {
    fn quoted(text: &str) -> Vec<&str> {
        super::find(text).into_iter().map(|range| &text[range]).collect()
    }

    #[test]
    fn finds_the_marks_of_many_languages() {
        assert_eq!(quoted("He said \"yes,\nindeed\" and “no”."), ["yes,\nindeed", "no"]);
        assert_eq!(quoted("Er sagte „ja“ und »nein«, elle dit « oui »."), ["ja", "nein", " oui "]);
        assert_eq!(quoted("他说“好的”然后说「不行」了"), ["好的", "不行"]);
        assert_eq!(quoted("She wrote ‘it isn’t so’ twice."), ["it isn’t so"]);
    }

    #[test]
    fn a_stray_mark_hides_nothing() {
        assert!(quoted("A 5\" nail isn't the workers' own, nor a 6\" one.").is_empty());
        assert!(quoted("It began \"well.\r\n\r\nAnd ended\" badly.").is_empty());
        assert_eq!(quoted("An \"open mark, then \"a real one\" here."), ["a real one"]);
    }
}
