//! HTML.

use encoding_rs::WINDOWS_1251;
use plagindex::RegionKind;

use super::*;

pub fn get_regions(document: &Document) -> Vec<(RegionKind, &str)> {
    document.regions.iter().map(|region| (region.kind, &document.text[region.to_range()])).collect()
}

#[test]
fn real_files_are_read() {
    reads_what_pandoc_wrote("html");
    let document = read("a.HTM", fixture("libreoffice.html"));
    assert!(words(&document).contains("Harbour Stones") && words(&document).contains("Oak wheels"));
    assert!(hidden(&document).ends_with(&["whitened", "shrunken"]));
}

#[test]
fn only_what_a_browser_shows_is_text() {
    let page = "<title>no</title><script>if (a<b) no('</p>')</script><script src=x /><!-- no -->\
        <P>One&nbsp;<B>t</B>wo &eacute;&#x41;\r\n three<br>four<p>five<ul><li>six<li>seven</ul>\
        <pre>a  b</pre></i><ruby>海<rt>no</ruby>";
    let text = "One\u{a0}two éA three\nfour\n\nfive\n\nsix\n\nseven\n\na  b\n\n海\n";
    assert_eq!(read("a.html", page).text, text);
}

#[test]
fn a_declared_charset_is_honoured() {
    for declaration in [
        "<meta charset=windows-1251>",
        "<META HTTP-EQUIV='Content-Type' CONTENT='text/html; charset=CP1251'>",
        "<?xml version='1.0' encoding=\"windows-1251\"?>",
    ] {
        let page = format!("{declaration}<p>море</p>");
        assert_eq!(read("a.html", WINDOWS_1251.encode(&page).0).text, "море\n");
        assert_eq!(read("saved-again.html", page).text, "море\n");
    }
    refused("a.html", WINDOWS_1251.encode("<p>море</p>").0, "garbled");
}

#[test]
fn hidden_text_is_set_aside() {
    let page = "<style>/* } */ .x, #y { display: none } i.z { font-size: 0 }</style>\
        a<span hidden>1</span>b<span class='w x'>2<b style='display:block'>2</b></span>c<b id=y>3</b>\
        d<i class=z>4</i>e<b style='COLOR: rgb(255, 255, 255) !important'>5</b>f<p hidden>6<p>g";
    let document = read("a.html", page);
    assert_eq!(words(&document), "abcde f g");
    assert_eq!(hidden(&document), ["1", "2 2", "3", "4", "5", "6"]);
}

#[test]
fn text_that_may_show_is_kept() {
    for page in [
        "<div style='background: navy'><b style='color: white'>seen</b></div>",
        "<style>div > p { background: #000 } p { color: #fff }</style><div><p>seen",
        "<style>.tab { display: none } .tab.on { display: block }</style><p class='tab on'>seen",
        "<style>@media print { p { display: none } }</style><p>seen",
        "<link rel=stylesheet href=dark.css><p style='color: white'>seen",
        "<div style='font-size: 0'><b style='font-size: 1rem'>seen</b></div>",
    ] {
        assert_eq!(read("a.html", page).text, "seen\n", "{page}");
    }
}

#[test]
fn deep_nesting_and_damage_are_survived() {
    let page = format!("{}deep{}", "<div><b>".repeat(45_000), "</i>".repeat(90_000));
    assert_eq!(read("a.html", page).text, "deep\n");
    survives_damage("a.html", &fixture("libreoffice.html"));
}

/// The element with the word `target` has the id `i` and the class `c`.
fn read_styled_page(css: &str) -> Document {
    read(
        "a.html",
        format!("<p>before</p><div><p id=i class=c lang=en>target</div><style>{css}</style>"),
    )
}

#[test]
fn cascade_hides_text() {
    for css in [
        "#i { display: none } .c { display: block }",
        ".c { display: none !important } #i { display: block }",
        "body > p + div p:first-child:not(.d) { visibility: hidden }",
        "[lang|=en] { opacity: 0% }",
        "div { .c { color: hsl(0 0% 100%) } }",
        "div { background: navy } .c { color: #000080 }",
        "div { font-size: 10% } .c { font-size: 1.2em }",
        "html { font-size: 10px } .c { font: bold .1rem/2 serif }",
        ".c { font-size: 0.2mm }",
        "@media screen and (min-width: 1px) { .c { display: none } }",
        "@layer base { #i { display: block } } .c { display: none }",
        ".c { position: absolute; left: -999em }",
        ".c { height: 0; overflow: hidden }",
        ".c { position: absolute; clip: rect(0, 0, 0, 0) }",
        ".c { color: transparent }",
        ".c { opacity: 0; animation: spin 1s } @keyframes spin { to { transform: rotate(1turn) } }",
        "p { *zoom: 1; color: ?; content: '}' } ..x { a: b } .c { DISPLAY: /* ; */ NONE }",
    ] {
        let document = read_styled_page(css);
        assert_eq!(
            (document.text.as_str(), hidden(&document)),
            ("before\n", vec!["target"]),
            "{css}"
        );
    }
}

#[test]
fn cascade_keeps_text_that_may_be_visible() {
    for css in [
        "#i { display: block } .c { display: none }",
        "div { visibility: hidden } .c { visibility: visible }",
        "html { font-size: 100px } .c { font-size: .16rem }",
        "html { background: #111 } p { color: #fff }",
        ".c { color: #fff; background: #fff url(dark.png) }",
        ".c { color: #fff; background: var(--dark) }",
        ".c { color: #fff; text-shadow: 0 0 2px #000 }",
        ".c { color: #fff } div::before { content: ''; background: #000 }",
        ".c { color: transparent; background: linear-gradient(red, blue); background-clip: text }",
        ".c { opacity: 0; animation: 1s fade forwards } @keyframes fade { to { opacity: 1 } }",
        ".c { display: none } @media (max-width: 600px) { .c { display: block } }",
        "@media (min-width: 800px) { .c { display: none } }",
        ".c { display: none } div:hover .c { display: block }",
        ".c::after, .c:before, .d, section .c { display: none }",
        ".c { left: -9999px }",
        ".c { height: 0; padding-bottom: 50%; overflow: hidden }",
        ".c { font-size: 1px; transform: scale(16) }",
        ".c { display: none; display: block }",
    ] {
        assert_eq!(read_styled_page(css).text, "before\n\ntarget\n", "{css}");
    }
}

#[test]
fn random_rules_resolve_by_specificity_and_order() {
    let selectors = ["p", "div p", ".c", "p.c", ".c[lang]", "#i", "div #i"];
    let mut random = fastrand::Rng::with_seed(13);
    for _ in 0..30 {
        let rules: Vec<_> =
            (0..5).map(|_| (random.u8(..4) == 0, random.usize(..7), random.bool())).collect();
        let format_rule = |&(is_important, rank, is_hidden): &(bool, usize, bool)| {
            let display = if is_hidden { "none" } else { "block" };
            let priority = if is_important { "!important" } else { "" };
            format!("body {} {{ display: {display} {priority} }}", selectors[rank])
        };
        let css: String = rules.iter().map(format_rule).collect();
        let (.., is_hidden) =
            rules.iter().max_by_key(|(is_important, rank, _)| (is_important, rank)).unwrap();
        let page = format!("a<div><p id=i class=c lang=en>target</div><style>{css}</style>");
        assert_eq!(read("a.html", page).text.contains("target"), !is_hidden, "{css}");
    }
}

#[test]
fn layout_decides_word_boundaries() {
    for (page, expected) in [
        ("<style>i { display: block }</style><i>a</i><i>b</i>", "a b"),
        ("<p style='display: flex'><i>a</i><i>b</i>", "a b"),
        ("<i style='margin-right: 1em'>a</i>b", "a b"),
        ("ti<div style='display: inline'>de</div>", "tide"),
        ("<p><span style='float: left'>T</span>ide", "Tide"),
        ("<p>a<span epub:type=pagebreak>12</span> b", "a b"),
        ("<p>a <span epub:type=pagebreak>word</span> b", "a word b"),
        ("<style>p::after { content: 'no'; opacity: 0 }</style><p style='content: \"no\"'>a", "a"),
    ] {
        assert_eq!(words(&read("a.html", page)), expected, "{page}");
    }
}

#[test]
fn visible_text_outside_ordinary_elements_is_read() {
    for page in [
        "<noscript><p>a <b>b</b></p></noscript>",
        "<svg><desc>no</desc><text><tspan y=1>a</tspan><tspan y=2>b</tspan></text></svg>",
        "<html xmlns='http://www.w3.org/1999/xhtml'><p><![CDATA[a]]> b</p>",
        "<style>p::before { content: 'a ' }</style><p>b",
        "<input value=a><input type=hidden value=no><textarea>b</textarea>",
        "<h1 hidden>no</h2>a<table><tr><td hidden><div>no<td>b</table>",
    ] {
        assert_eq!(words(&read("a.html", page)), "a b", "{page}");
    }
}

#[test]
fn markup_yields_regions() {
    use RegionKind::*;
    let page = "<table><tr><td><h1>Mills</h1><p>A mill<span class=sidenote>A marginal note.</span> grinds.\
        <blockquote><p>Time<p>and tide</blockquote>then<table><tr><th>Quay<td>2</table>\
        <ol role=doc-bibliography><li>Survey</ol><footer>Prose</footer></table>";
    let document = read("a.html", page);
    assert!(document.text.contains("A mill grinds."));
    assert_eq!(
        get_regions(&document),
        [
            (Heading, "Mills"),
            (BlockQuote, "Time\n\nand tide"),
            (Table, "Quay\n\n2"),
            (Bibliography, "Survey"),
            (Footnote, "A marginal note."),
        ]
    );
}

#[test]
fn deeply_nested_css_does_not_overflow_the_stack() {
    for unit in ["a{", ":not(", "@media all{", "a ", "(", "p{color:calc(1 + "] {
        let page = format!("<style>{}{{color:red}}</style>text", unit.repeat(50_000));
        assert_eq!(read("a.html", page).text, "text\n", "{unit}");
    }
}
