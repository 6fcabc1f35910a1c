//! Rich Text Format.

use super::*;

#[test]
fn real_files_are_read() {
    reads_what_pandoc_wrote("rtf");
    reads_what_libreoffice_wrote("libreoffice.rtf");
}

#[test]
fn code_pages_follow_the_font() {
    let rtf = r"{\rtf1\ansi\ansicpg1251{\fonttbl{\f1\fcharset134 A;}{\f2\fcharset0 B;}}
        \'ec\'ee\'f0\'e5 {\f1 \'ba\'a3} {\f2 caf\'e9} \uc2\u-10179??\u-8704?? \{\\\}
        {\*\unknown no}{\pict\bin2 }}}{\field{\*\fldinst HYPERLINK x}{\fldrslt link}}}";
    assert_eq!(words(&read("renamed.doc", rtf)), "море 海 café 😀 {\\} link");
    assert_eq!(read("a.rtf", r"{\rtf1\ansi caf\'e9 море}").text, "café море\n");
    assert_eq!(read("a.rtf", b"{\\rtf1\\ansi caf\xE9}").text, "café\n");
}

#[test]
fn damage_is_refused_or_survived() {
    let whole = fixture("libreoffice.rtf");
    refused("a.rtf", &whole[..whole.len() - 200], "malformed");
    refused("a.rtf", format!("{{\\rtf1{}", "{".repeat(200_000)), "oversized");
    survives_damage("a.rtf", &whole);
}

#[test]
fn decodes_legacy_character_sets() {
    for (rtf, expected) in [
        (r"{\rtf1\mac mar\'8ee}", "marée"),
        (r"{\rtf1\pc mar\'82e}", "marée"),
        (r"{\rtf1\ansi{\fonttbl{\f0\fcharset88 A;}}\f0 m\'b8yn}", "młyn"),
        (
            r"{\rtf1\ansi{\fonttbl\f0\fcharset89 A;\f1\fcharset2 Symbol;}\f0\'ec\'ee\'f0\'e5 \f1 a\u-3998?}",
            "море αβ",
        ),
        (r"{\rtf1{\upr{??}{\*\ud{\u1084?\u1099?}}}\u8212\emdash}", "мы—"),
    ] {
        assert_eq!(words(&read("a.rtf", rtf)), expected);
    }
    assert!(read("a.rtf", r"{\rtf1\ansicpg1361 a\'88\'61}").warnings[0].contains("1361"));
}

#[test]
fn reads_starred_groups_that_have_visible_text() {
    for (group, expected) in [
        (r"{\*\cs7\b styled }", "before styled after"),
        (
            r"{\mmath{\*\moMath{\mf{\mfPr{\mtype lin}}{\mr x }}}{\mmathPict{\pict 00}}}",
            "before x after",
        ),
        (r"{\*\do\dptxbx{\dptxbxtext box}}", "before after box"),
        (r"{\shp{\*\shpinst{\shptxt box}}{\shprslt{\*\do{\dptxbxtext box}}}}", "before after box"),
        (r"{\shp{\*\shpinst}{\shprslt{\*\do{\dptxbxtext box}}}}", "before after box"),
        (r"{\shp{\*\shpinst{\sp{\sn gtextUNICODE}{\sv art}}}}", "before after art"),
        (r"{\header Title\par}{\headerl Title\par}{\footer 1\par}", "Title before after"),
    ] {
        assert_eq!(words(&read("a.rtf", format!(r"{{\rtf1 before {group}after\par}}"))), expected);
    }
}

#[test]
fn warns_of_missing_final_brace() {
    let document = read("a.rtf", r"{\rtf1{\b text}");
    assert_eq!((document.text.as_str(), document.warnings.len()), ("text\n", 1));
}
