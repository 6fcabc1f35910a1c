//! LaTeX, Markdown, XML and Jupyter notebooks.

use plagindex::RegionKind::*;

use super::html::get_regions;
use super::*;

#[track_caller]
fn assert_latex_words(source: &str, expected: &str) {
    let document = read("a.tex", source);
    assert_eq!(words(&document), expected, "{source}");
    assert!(document.warnings.is_empty(), "{source}: {:?}", document.warnings);
}

const PAPER: &str = r"\documentclass[11pt]{article}
\usepackage[margin=1in]{geometry}\hypersetup{pdftitle={No}}
\newcommand{\mill}[2][tide]{#1 #2}\title{Mills\thanks{A grant.}}
\begin{document}\maketitle
% An old opening.
\section*[Short]{Ponds}\label{sec:ponds}
A \mill{mill}\footnote{Or \emph{sea} mill.} stores~\citep[p.~3]{key} the
\begin{figure}[t]\includegraphics[width=3cm]{a.png}\caption{A gate.}\end{figure}
flood.

\begin{quote}Time and tide.\end{quote}
\begin{tabular}{l|r}Quay & 2\\[1ex]\hline\end{tabular}
\begin{thebibliography}{9}\bibitem[A]{key} Survey, 1901.\end{thebibliography}
\end{document} Leftover.";

#[test]
fn latex_yields_regions_and_whole_sentences() {
    let document = read("a.tex", PAPER);
    assert_eq!(
        words(&document),
        "Mills Ponds A tide mill stores the flood. A gate. Time and tide. Quay 2 Survey, 1901. \
         __________ A grant. Or sea mill."
    );
    assert_eq!(
        get_regions(&document),
        [
            (Heading, "Mills\n\nPonds"),
            (Table, "A gate."),
            (BlockQuote, "Time and tide."),
            (Table, "Quay 2"),
            (Bibliography, "Survey, 1901."),
            (Footnote, "A grant.\n\nOr sea mill."),
        ]
    );
    assert_eq!(read("a.tex", PAPER.replace('\n', "\r\n")).text, document.text);
}

#[test]
fn latex_commands_yield_their_typeset_text() {
    for (source, expected) in [
        (r#"na\"\i ve caf\'e \c{c}a Stra\ss e G{\"o}del"#, "naïve café ça Straße Gödel"),
        (r"``a''---5\% \& un\-broken", "“a”—5% & unbroken"),
        ("one%comment\n  word%\n\nnext", "oneword next"),
        (r"$x_i^{2} \le \alpha$ $a$$b$ \[\frac{p}{q}\] $$z$$ end", "xi2 ≤ α ab p q z end"),
        (r"\url{a.org/%20_b} \href{a.org/%20}{link} \verb|\x{%|", r"a.org/%20_b link \x{%"),
        (r"\begin{description}\item[Race] a\item b\end{description}", "Race a b"),
        (r"\documentclass{book}\titlespacing\section{0pt}\begin{document}a\end{document}", "a"),
        (r"T\kern-.1emide", "Tide"),
        (
            r"\cite{a, b_1,c} \recite{four words of prose} \lstinline[style=c]|x|",
            "four words of prose x",
        ),
        (r"a\vskip 1em plus 2pt b \tolerance=200 c\vspace*{-2mm} d", "a b c d"),
        (r"\unknown[k=v]{sec:a}{2cm}{first}{second part}", "first second part"),
        (r"\begin{tikzpicture}\draw (0,0) node[a={b}] {Gate} -- (1,{2});\end{tikzpicture}", "Gate"),
        ("\\begin{lstlisting}[language=C]\nx % {\n\\end{lstlisting} a", "x % { a"),
        (r"a \begin{comment} { b \end{comment} \texorpdfstring{c}{d}", "a c"),
    ] {
        assert_latex_words(source, expected);
    }
}

#[test]
fn latex_definitions_are_expanded() {
    for (source, expected) in [
        (r"\def\pair#1,#2.{#2 #1}\pair a b,c.", "c a b"),
        (r"\newcommand\tool{Quern\xspace}\tool grinds, as \tool.", "Quern grinds, as Quern."),
        (r"\let\old\emph\renewcommand{\emph}[1]{\old{#1!}}\emph{a}", "a!"),
        (r"\newcommand{\aside}[1]{}a\aside{draft remark} b", "a b"),
        (r"\newenvironment{box}[1]{#1: }{.}\begin{box}{Tip}text\end{box}", "Tip: text."),
        (r"\newtheorem{thm}{Theorem}[section]\begin{thm}True\end{thm}", "Theorem True"),
        (r"\NewDocumentCommand{\x}{s O{} m}{#3}\x*[no]{yes}", "yes"),
        (r"\newif\iflong\longtrue\iflong a\else b\fi\iffalse\ifx c\fi d\else e\fi", "ae"),
    ] {
        assert_latex_words(source, expected);
    }
}

#[test]
fn latex_reports_hidden_text_and_included_files() {
    let document = read("a.tex", r"a \textcolor{white}{filler} b \input{parts/ch_1}");
    assert_eq!((words(&document).as_str(), hidden(&document)), ("a b", vec!["filler"]));
    assert!(document.warnings[0].contains("parts/ch_1"), "{:?}", document.warnings);
    assert_latex_words(r"\colorbox{black}{\color{white}seen}", "seen");
    assert_eq!(read("a.tex", b"\\usepackage[latin1]{inputenc}caf\xe9").text, "café\n");
}

#[test]
fn markdown_yields_regions_without_syntax() {
    let source = "---\ntitle: \"Mills\"\nlayout: post\n---\n## Ponds {#ponds}\n\
        A ti*de* [mill][1][^n] stores^[Or *holds*.] the $\\alpha$ flood [@key, p. 3] \
        ![](a.png){width=50%}<!-- no --><span hidden>filler</span>\n\n\
        [1]: https://example.org/no\n[^n]: A note.\n\n::: wide\n\n> Time and tide.\n\n:::\n\n\
        | Quay |\n|---|\n| 2 |\n\nIt costs $5%-$9 in a <style> tag.\n\n```c\na < b\n```\n";
    let document = read("a.md", source);
    assert_eq!(
        words(&document),
        "Mills Ponds A tide mill stores the α flood A note. Time and tide. Quay 2 \
         It costs 5%-9 in a <style> tag. a < b __________ Or holds."
    );
    assert_eq!(hidden(&document), ["filler"]);
    assert_eq!(
        get_regions(&document),
        [
            (Heading, "Mills\n\nPonds"),
            (Footnote, "A note."),
            (BlockQuote, "Time and tide."),
            (Table, "Quay\n\n2"),
            (Footnote, "Or holds."),
        ]
    );
    assert_eq!(
        words(&read("a.md", "\\begin{align}\nx &= \\mu\n\\end{align}\n\nC:\\a")),
        "x = μ C:\\a"
    );
    assert_eq!(words(&read("a.md", "---\nProse after a rule.\n\n---\nb")), "Prose after a rule. b");
}

#[test]
fn encoded_data_is_removed() {
    let line = "aB3+".repeat(19);
    let markdown =
        format!("a ![][i]\n\n[i]: <data:image/png;base64,{line}>\n\n```\n{line}\n```\nb");
    assert_eq!(words(&read("a.md", markdown)), "a b");
    let xml = format!("<r><t>a</t><image>\n{line}\n{line}\naB==\n</image><t>b</t></r>");
    assert_eq!(words(&read("a.xml", xml)), "a b");
}

const TEI: &str = r#"<!DOCTYPE TEI [<!ENTITY m "<hi>m</hi>ill">]><TEI><teiHeader><p>no</p></teiHeader>
<text><body><div><head>Ponds</head><p>A &m;<note place="foot">A note.</note> sto
  <lb break="no"/>res <choice><sic>teh</sic> <corr>the</corr></choice><fw>12</fw> <del>no</del>flood.</p>
<p><w>Two</w><w>caf&eacute;s</w><pc>.</pc></p><quote><l>Time</l><l>tide</l></quote></div></body>
<back><listBibl><bibl><author>Survey</author><date>1901</date></bibl></listBibl></back></text></TEI>"#;

#[test]
fn tei_yields_the_edited_text() {
    let document = read("a.xml", TEI);
    assert_eq!(
        words(&document),
        "Ponds A mill stores the flood. 12 Two cafés. Time tide Survey 1901 __________ A note."
    );
    let kinds: Vec<_> = document.regions.iter().map(|region| region.kind).collect();
    assert_eq!(kinds, [Heading, HeaderFooter, BlockQuote, Bibliography, Footnote]);
}

#[test]
fn jats_yields_regions_without_metadata() {
    let source = r#"<article><front><journal-meta><issn>no</issn></journal-meta><article-meta>
        <article-id>no</article-id><title-group><article-title>Mills</article-title></title-group>
        <abstract><p>Brief.</p></abstract></article-meta></front><body><sec><title>Ponds</title>
        <p>H<sub>2</sub>O<xref ref-type="fn">1</xref> fills<fig><caption><p>A gate.</p></caption></fig>
        <inline-formula><alternatives><graphic/><tex-math>\documentclass{minimal}\begin{document}$$\beta$$\end{document}</tex-math>
        </alternatives></inline-formula> ponds.</p></sec></body><back><fn-group><fn><label>1</label><p>A note.</p></fn>
        </fn-group><ref-list><ref><element-citation><source>Survey</source><year>1901</year></element-citation></ref>
        </ref-list></back></article>"#;
    let document = read("a.nxml", source);
    assert_eq!(
        words(&document),
        "Mills Brief. Ponds H2O fills β ponds. A gate. Survey 1901 __________ A note."
    );
    let kinds: Vec<_> = document.regions.iter().map(|region| region.kind).collect();
    assert_eq!(kinds, [Heading, Heading, Table, Bibliography, Footnote]);
}

#[test]
fn other_xml_is_read_by_its_content() {
    for (source, expected) in [
        ("<note><to>Quay</to><text>A ti<x>de</x> &amp; more</text></note>", "Quay A tide & more"),
        ("<rss><d><![CDATA[<p>one</p><p>two&nbsp;</p>]]></d></rss>", "one two"),
        ("<?xml version='1.0'?><html><title>no</title><p>a<b hidden=''>no</b></p></html>", "a"),
        (
            "<w:wordDocument><w:p><w:r><w:t>ti</w:t></w:r><w:r><w:t>de</w:t></w:r></w:p></w:wordDocument>",
            "tide",
        ),
    ] {
        assert_eq!(words(&read("a.xml", source)), expected, "{source}");
    }
    let latin1 = b"<?xml version='1.0' encoding='ISO-8859-1'?><p>caf\xe9</p>";
    assert_eq!(read("a.xml", latin1).text, "café\n");
    let external = read("a.xml", "<!DOCTYPE r [<!ENTITY part SYSTEM 'part.xml'>]><r>a &part;</r>");
    assert!(external.text == "a\n" && external.warnings[0].contains("part"), "{external:?}");
}

#[cfg(feature = "office")]
#[test]
fn flat_odt_named_xml_is_read_as_odt() {
    let bytes = fixture("sources/essay.fodt");
    assert_eq!(read("a.xml", &bytes).text, read("a.fodt", &bytes).text);
}

const NOTEBOOK: &str = r##"{"nbformat": 4, "metadata": {"kernelspec": {"name": "no"}}, "cells": [
  {"cell_type": "markdown", "source": ["# Mills\n", "A *tide* mill. <b hidden>"], "attachments": {"a": {"image/png": "no"}}},
  {"cell_type": "code", "source": "a < b", "outputs": [
    {"output_type": "stream", "text": ["\u001b[1mTrue\u001b[0m\n"]},
    {"output_type": "display_data", "data": {"image/png": "no", "text/plain": "<Figure>"}},
    {"output_type": "execute_result", "data": {"text/html": "<table><th>Quay</table>", "text/plain": "no"}},
    {"output_type": "error", "traceback": ["no"]}]}]}"##;

#[test]
fn notebook_yields_cells_and_textual_outputs() {
    let document = read("a.ipynb", NOTEBOOK);
    assert_eq!(document.text, "Mills\n\nA tide mill.\n\na < b\n\nTrue\n\nQuay\n");
    assert_eq!(get_regions(&document), [(Heading, "Mills"), (Table, "Quay")]);
    let version_3 = r#"{"worksheets": [{"cells": [{"cell_type": "heading", "source": ["Mills"]},
        {"cell_type": "code", "input": ["x"], "outputs": [{"png": "no"}, {"text": ["1"]}]}]}]}"#;
    assert_eq!(words(&read("a.ipynb", version_3)), "Mills x 1");
}

#[test]
fn invalid_input_has_a_named_cause() {
    assert!(refused("a.xml", "<a>\n<b></a>", "malformed").contains("line 2"));
    refused("a.xml", &TEI[..TEI.len() - 6], "malformed");
    refused("a.xml", "<!DOCTYPE r [<!ENTITY a '&a;&a;'>]><r>&a;</r>", "malformed");
    refused("a.xml", "<a>".repeat(100_002), "oversized");
    refused("a.ipynb", &NOTEBOOK[..100], "malformed");
    refused("a.ipynb", "{}", "malformed");
    refused("a.tex", r"\def\a{x\b\b}\def\b{\a}\a", "oversized");
    refused("a.tex", "{".repeat(100_002), "oversized");
}

#[test]
fn corrupted_input_does_not_panic() {
    survives_damage("a.tex", PAPER.as_bytes());
    survives_damage("a.xml", TEI.as_bytes());
    survives_damage("a.ipynb", NOTEBOOK.as_bytes());
    survives_damage("a.md", &fixture("sources/essay.md"));
}
