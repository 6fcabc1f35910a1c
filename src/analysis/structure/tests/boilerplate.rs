//! Boilerplate.

use super::support::{SENTENCES, join_sentences};
use crate::analysis::structure::{detect_regions, find_boilerplate};

const STATEMENTS: &[&str] = &[
    "Proceedings of the 12th International Conference on Rural Studies, Example Town, Series 97, \
     2019. Copyright 2019 by the author(s). All rights reserved.",
    "© 2021 Harbour Press. No part of this book may be reproduced in any form without written \
     permission from the publisher.",
    "This article is licensed under a Creative Commons Attribution 4.0 International License, \
     which permits use and sharing in any medium, provided that the source is credited.",
    "I hereby declare that this thesis is entirely my own work. It has not been submitted for any \
     other degree, and all sources that I have used are acknowledged in the text.",
    "A dissertation submitted in partial fulfilment of the requirements for the degree of Doctor \
     of Philosophy.",
    "Acknowledgements\nThis work was supported in part by the Example Research Council under grant \
     No. 12-345. We thank the anonymous reviewers for their helpful comments.",
    "The authors declare that they have no competing interests.",
    "The data that support the findings of this study are available from the corresponding author \
     upon reasonable request.",
    "The study was approved by the Ethics Committee of Example University. Written informed \
     consent was obtained from all participants.",
    "Correspondence to: P. Adler <adler@example.org>.",
    "Hiermit versichere ich, dass ich die vorliegende Arbeit selbstständig verfasst und keine \
     anderen als die angegebenen Quellen benutzt habe.",
    "Je déclare sur l’honneur que ce mémoire est le fruit d’un travail personnel.",
    "Los autores declaran no tener ningún conflicto de intereses.",
    "Работа выполнена при финансовой поддержке научного фонда, проект № 12-345.",
    "本人郑重声明：所呈交的学位论文是本人在导师指导下独立进行研究工作所取得的成果。",
];

fn find_texts(text: &str) -> Vec<&str> {
    let ranges = find_boilerplate(text, &detect_regions(text, &[], &[]));
    ranges.into_iter().map(|range| &text[range]).collect()
}

#[test]
fn finds_statements_without_adjoining_prose() {
    let prose = join_sentences();
    for statement in STATEMENTS {
        for separator in [" ", "\n", "\r\n\r\n"] {
            let text = [&prose, *statement, &prose].join(separator);
            assert_eq!(find_texts(&text), [*statement]);
        }
    }
}

#[test]
fn finds_statements_in_wrapped_text() {
    for statement in STATEMENTS {
        let wrap_word =
            |(index, word)| format!("{word}{}", if index % 9 == 8 { "\n" } else { " " });
        let text: String = statement.split(' ').enumerate().map(wrap_word).collect();
        assert_eq!(find_texts(&text), [text.trim_end()]);
    }
}

#[test]
fn finds_title_page_only_at_start() {
    let block = "Petra Adler\nDepartment of History\nExample University\nMay 2019";
    let prose = join_sentences();
    assert_eq!(find_texts(&format!("{block}\n\n{prose}")), [block]);
    assert_eq!(find_texts(&format!("{}\n\n{block}\n\n{prose}", prose.repeat(8))), [""; 0]);
}

#[test]
fn keeps_prose_about_the_same_topics() {
    let texts = [
        "Copyright protects an author for seventy years after death, which many scholars find excessive.",
        "The phrase all rights reserved lost its legal force when the last country joined the treaty.",
        "The hospital was funded by the National Lottery in 1998.",
        "This study was funded by a tobacco firm, so critics doubt its claim that smoke harms nobody.",
        "A judge who owns shares in a litigant must declare a conflict of interest and step aside.",
        "She was at the University of Leeds.",
        "Informed consent was obtained by threats, and the prisoners never learned what drug they took.",
    ];
    for text in texts {
        assert_eq!(find_texts(text), [""; 0]);
    }
}

#[test]
fn keeps_prose_after_cue() {
    let cues = [
        "Acknowledgements\n",
        "Copyright 2019 ",
        "© ",
        "This work was supported by ",
        "I declare that this thesis is my own work and ",
    ];
    for cue in cues {
        for sentence in SENTENCES {
            let text = format!("{cue}{sentence}. {}", join_sentences());
            let masked = find_texts(&text).concat();
            assert!(masked.len() <= cue.len(), "{masked}");
        }
    }
}
