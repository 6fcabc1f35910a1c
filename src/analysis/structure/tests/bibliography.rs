//! Reference lists.

use super::support::{ENTRIES, SENTENCES, detect_texts, join_sentences, mark_text, select_texts};
use crate::analysis::region::RegionKind::{Bibliography, Footnote};
use crate::analysis::structure::detect_regions;

const LISTS: &[&str] = &[
    ENTRIES,
    // APA
    "Adler, P., & Brook, Q. (1998). Water rights and the decline of inland navigation. Transport \
     History, 12(3), 101–130.\nDunn, S. (2004). Millers against merchants. Harbour Press.",
    // IEEE
    "[1] P. Adler and Q. Brook, “Water rights and inland navigation,” in Proc. Int. Conf. on \
     Canals, 1998, pp. 101–130.\n[2] S. Dunn, “Why is the lock dry, and who is to blame?” Canal \
     Studies, vol. 4, no. 1, pp. 1–29, 2004.",
    // Vancouver
    "1. Adler P, Brook QR. Waterborne fever among boat families. Rural Med. 1998;12(3):101-30.\n\
     2. Dunn S, Ellis T, Ford U, et al. Damp housing and cough in lock keepers. J Public Health. \
     2004;44:1-29.",
    // ACL
    "Petra Adler and Quentin Brook. 1998. Parsing toll ledgers. In Proceedings of the Workshop on \
     Old Records, pages 101–130.\nSam Dunn. 2004. A corpus of cargo lists. Technical report, \
     Harbour Institute.",
    // Chicago
    "Adler, Petra. Water Rights and the Decline of Inland Navigation. Leeds: Harbour Press, 1998.\n\
     Dunn, Sam, and Tara Ellis. “Millers against Merchants.” Economic History Papers 44, no. 1 \
     (2004): 1–29.",
    "Adler, P. (1998): Wasserrechte und der Niedergang der Binnenschifffahrt. Hafen Verlag, Kiel.\n\
     Dunn, S. (2004): Müller gegen Kaufleute. In: Zeitschrift für Verkehr 44, S. 1–29.",
    "1. Иванов И.И. История речного судоходства. – М.: Наука, 1998. – 320 с.\n\
     2. Петров П.П. Мельницы и каналы // Вестник истории. – 2004. – № 4. – С. 1–29.",
    "[1] 张三，李四．内河航运的衰落[J]．交通史研究，1998，12(3)：101-130．\n\
     [2] 王五．运河与磨坊[M]．北京：海港出版社，2004：1-29．",
];

#[test]
fn detects_each_style_with_and_without_heading() {
    let prose = join_sentences();
    for list in LISTS {
        for heading in ["", "References\n", "7. WORKS CITED\n\n", "## Список литературы\n"]
        {
            let expected = format!("{heading}{list}");
            let text = format!("{prose}\n\n{expected}\n\n{prose}");
            assert_eq!(detect_texts(&text, Bibliography), [expected]);
        }
    }
}

#[test]
fn detects_lists_in_any_line_layout() {
    let prose = join_sentences();
    for list in LISTS {
        let wrap_word =
            |(index, word)| format!("{word}{}", if index % 7 == 6 { "\r\n" } else { " " });
        let wrapped: String = list.split(' ').enumerate().map(wrap_word).collect();
        for expected in [&list.replace('\n', " "), &list.replace('\n', "\n\n"), wrapped.trim_end()]
        {
            let text = format!("{prose} {expected} {prose}");
            assert_eq!(detect_texts(&text, Bibliography), [expected]);
        }
    }
}

#[test]
fn includes_long_author_lists_and_undated_entries() {
    let authors = "Abbot, B., van der Baker, A., Carver, C.-J., ".repeat(60);
    let expected = format!(
        "{authors}and Walker, A. A survey of every lock. Canal Studies, 3:1-90, 2015.\n\
         Ford, U. Notes on towing horses. Unpublished manuscript.\n{ENTRIES}"
    );
    let text = format!("{}\n\n{expected}\n", join_sentences());
    assert_eq!(detect_texts(&text, Bibliography), [expected]);
}

#[test]
fn detects_short_entries_below_heading() {
    let lists = [
        "7. References\r\nTide Office (1998). Tables of the estuary.\r\nHarbour Board. Annual report, 2004.",
        "Sources\nhttps://example.org/canals\nhttps://example.org/locks",
        "References\n\nTide tables for every northern estuary and inland harbour basin. (1990).\n\
         Toll ledgers from seven upland canals with cargo lists. (1991).",
    ];
    for expected in lists {
        let text = format!("Some prose.\n{expected}\nAppendix A: the survey of 2001\nMore prose.");
        assert_eq!(detect_texts(&text, Bibliography), [expected]);
    }
}

#[test]
fn keeps_prose_below_heading() {
    let formats: [fn(usize, &str) -> String; 6] = [
        |_, sentence| format!("{sentence}. "),
        |index, sentence| format!("{sentence} ({}).\n", 1990 + index),
        |index, sentence| format!("{sentence}. {}. ", 1990 + index),
        |index, sentence| format!("[{index}] {sentence}, {}.\n", 1990 + index),
        |index, sentence| format!("{index}. {sentence} (Adler, {}).\n\n", 1990 + index),
        |index, sentence| format!("Adler, P. ({}). {sentence}. {sentence}.\n", 1990 + index),
    ];
    for format_sentence in formats {
        let body: String = SENTENCES
            .iter()
            .enumerate()
            .map(|(index, text)| format_sentence(index, text))
            .collect();
        let text = format!("References\n\n{body}");
        let masked = detect_texts(&text, Bibliography).concat();
        assert!(!SENTENCES.iter().any(|sentence| masked.contains(sentence)), "{masked}");
    }
}

#[test]
fn keeps_related_work() {
    let text = "Adler et al. (1998) and Dunn (2004) study tolls. Brook, Crane and Ellis (2001) \
                extend the model to locks (Ford, 1999; Glover & Hunter, 2003). J. Ives (2010) \
                disagrees; see also Knight (2011, pp. 3-9) and the Journal of Transport History.";
    assert_eq!(detect_texts(text, Bibliography), [""; 0]);
}

#[test]
fn keeps_prose_between_entries() {
    for sentence in SENTENCES {
        let text = format!("References\n{ENTRIES}\n{sentence}.\n{ENTRIES}\n");
        let first = format!("References\n{ENTRIES}");
        assert_eq!(detect_texts(&text, Bibliography), [first.as_str(), ENTRIES]);
    }
}

#[test]
fn ignores_heading_in_table_of_contents() {
    let text = format!("Contents\nIntroduction\nReferences\n{}", join_sentences());
    assert_eq!(detect_texts(&text, Bibliography), [""; 0]);
}

#[test]
fn continues_entry_across_footnote() {
    let (before, after) = ENTRIES.split_once(" of inland").unwrap();
    let text = format!("{before}\n\n{}.\n\nof inland{after}", SENTENCES[1]);
    let regions =
        detect_regions(&text, &[], &[mark_text(&text, &format!("{}.", SENTENCES[1]), Footnote)]);
    let expected = [before.to_owned(), format!("of inland{after}")];
    assert_eq!(select_texts(&text, &regions, Bibliography), expected);
}

#[test]
fn keeps_only_entries_of_marked_list() {
    let entry = "Ford, Una. Notes on towing horses. Harbour Press.";
    let text = format!("{entry}\n\n{}", join_sentences());
    let regions = detect_regions(&text, &[], &[mark_text(&text, &text, Bibliography)]);
    assert_eq!(regions, [mark_text(&text, entry, Bibliography)]);
}
