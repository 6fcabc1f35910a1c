//! The effect of the commands and environments of LaTeX and its common packages.
//!
//! Each has a signature for `TokenStream::skip_arguments`, which lists the leading arguments that
//! are not text.

use crate::analysis::RegionKind::{self, *};
use crate::extract::writer::Gap;

#[derive(Clone, Copy)]
pub enum Action {
    Gap(Gap),
    /// The next argument is a paragraph of its own.
    Block(RegionKind),
    /// A block that is displayed even if it is in the preamble.
    FrontMatter(Option<RegionKind>),
    /// The optional argument is a label.
    Item,
    Note,
    /// The next argument takes space and is not displayed.
    Phantom,
    /// The arguments are separate words.
    Separate,
    Verbatim,
    /// The next argument is the name of a file with more text.
    Include,
}

pub fn get_command(name: &str) -> Option<(&'static str, Action)> {
    const NOTHING: Action = Action::Gap(Gap::None);
    const SPACE: Action = Action::Gap(Gap::Space);
    const PARAGRAPH: Action = Action::Gap(Gap::Paragraph);
    Some(match name {
        "part" | "chapter" | "section" | "subsection" | "subsubsection" | "paragraph"
        | "subparagraph" | "frametitle" | "framesubtitle" | "addchap" | "addsec" | "icmltitle" => {
            ("so", Action::Block(Heading))
        }
        "title" | "subtitle" => ("so", Action::FrontMatter(Some(Heading))),
        "author" | "date" | "affiliation" | "affil" | "institute" | "address" | "abstract"
        | "keywords" | "dedication" => ("so", Action::FrontMatter(None)),
        "caption" | "subcaption" | "tablecaption" => ("so", Action::Block(Table)),
        "captionof" => ("smo", Action::Block(Table)),
        "blockquote" => ("oo", Action::Block(BlockQuote)),
        "epigraph" => ("", Action::Block(BlockQuote)),
        "blockcquote" => ("oom", Action::Block(BlockQuote)),
        "footnote" | "footnotetext" | "endnote" | "thanks" | "marginpar" | "marginnote"
        | "sidenote" | "tablefootnote" | "todo" => ("oo", Action::Note),
        "phantom" | "hphantom" | "vphantom" => ("", Action::Phantom),
        "verb" | "Verb" | "lstinline" | "url" | "path" | "nolinkurl" => ("", Action::Verbatim),
        "input" | "include" | "subfile" | "includepdf" | "lstinputlisting" | "verbatiminput" => {
            ("o", Action::Include)
        }
        "import" | "subimport" | "inputminted" => ("om", Action::Include),
        "frac" | "dfrac" | "tfrac" | "binom" | "nicefrac" | "overset" | "underset" | "stackrel"
        | "SI" | "qty" | "IEEEauthorblockN" | "IEEEauthorblockA" => ("o", Action::Separate),

        "item" | "subfloat" | "subfigure" => ("", Action::Item),
        "par" | "newpage" | "clearpage" | "cleardoublepage" | "maketitle" | "bigskip"
        | "medskip" | "smallskip" | "vfill" | "tableofcontents" => ("", PARAGRAPH),
        "bibitem" => ("om", PARAGRAPH),
        "printbibliography" => ("o", PARAGRAPH),
        "\\" | "tabularnewline" => ("so", Action::Gap(Gap::Line)),
        "newline" | "cr" | "and" | "And" | "AND" | "State" | "STATE" => {
            ("", Action::Gap(Gap::Line))
        }
        " " | "\n" | "\t" | "," | ";" | ":" | ">" | "space" | "quad" | "qquad" | "enspace"
        | "enskip" | "thinspace" | "nobreakspace" | "hfill" | "hfil" | "dotfill" | "newblock"
        | "hline" => ("", SPACE),
        "linebreak" | "pagebreak" | "toprule" | "midrule" | "bottomrule" | "addlinespace" => {
            ("o", SPACE)
        }
        "hspace" | "vspace" | "addvspace" => ("sm", SPACE),
        "hskip" | "vskip" | "mskip" => ("d", SPACE),
        "includegraphics" | "epsfig" | "epsfbox" | "psfig" | "includesvg" => ("soom", SPACE),
        "rule" => ("omm", SPACE),
        "cline" | "cmidrule" | "hhline" => ("opm", SPACE),
        "multicolumn" => ("mm", SPACE),
        "multirow" => ("omomo", SPACE),
        "parbox" => ("ooom", SPACE),
        "makecell" | "shortstack" => ("o", SPACE),

        "kern" | "mkern" | "penalty" | "raise" | "lower" | "parindent" | "parskip" | "itemsep"
        | "tabcolsep" | "looseness" => ("d", NOTHING),
        "-" | "/" | "!" | "@" | "emph" | "textbf" | "textit" | "textsc" | "texttt" | "textsf"
        | "textrm" | "textsl" | "textup" | "textnormal" | "underline" | "uline" | "mbox"
        | "hbox" | "text" | "textsuperscript" | "textsubscript" | "IEEEPARstart" | "noindent"
        | "relax" | "protect" | "centering" | "left" | "right" => ("", NOTHING),
        "footnotemark" | "makebox" | "framebox" | "hyperref" | "lettrine" | "nopagebreak"
        | "nolinebreak" => ("oo", NOTHING),
        "label" | "index" | "glossary" | "tag" | "documentclass" | "documentstyle"
        | "usepackage" | "RequirePackage" | "usetikzlibrary" | "bibliography"
        | "addbibresource" | "graphicspath" | "hyphenation" | "geometry" | "pagenumbering"
        | "selectlanguage" | "foreignlanguage" | "href" | "hyperlink" | "hypertarget"
        | "colorbox" | "cellcolor" | "rowcolor" | "pagecolor" | "rotatebox" | "adjustbox"
        | "newcounter" | "stepcounter" | "refstepcounter" | "newlength" | "arabic" | "roman"
        | "Roman" | "alph" | "Alph" | "value" | "linespread" | "fontfamily" | "fontseries"
        | "fontshape" | "fontencoding" | "markright" | "enlargethispage" | "noalign"
        | "bibinfo" | "bibfield" | "ifthenelse" | "iftoggle" | "lhead" | "chead" | "rhead"
        | "lfoot" | "cfoot" | "rfoot" | "fancyhead" | "fancyfoot" | "fancyhf" | "ding"
        | "typeout" | "message" | "special" | "mintinline" | "newgeometry" => ("som", NOTHING),
        "scalebox" | "raisebox" => ("moo", NOTHING),
        "setlength" | "addtolength" | "settowidth" | "setcounter" | "addtocounter"
        | "numberwithin" | "fontsize" | "resizebox" | "fcolorbox" | "markboth"
        | "addtocontents" | "nomenclature" | "newglossaryentry" | "pdfbookmark" | "crefname"
        | "crefrange" | "Crefrange" | "colorlet" | "fancypagestyle" => ("somm", NOTHING),
        "addcontentsline" | "definecolor" | "rowcolors" | "specialrule" => ("ommm", NOTHING),
        "newcolumntype" => ("mom", NOTHING),
        // Citation and reference keys are replaced by numbers or names that are not in this file.
        _ if name.contains("cite") || name.starts_with("Cite") => ("sook", NOTHING),
        _ if name.ends_with("ref") => ("sk", NOTHING),
        _ if name.ends_with("setup")
            || name.ends_with("pagestyle")
            || matches!(
                name,
                "bibliographystyle"
                    | "theoremstyle"
                    | "urlstyle"
                    | "lstset"
                    | "tikzset"
                    | "pgfplotsset"
                    | "setlist"
                    | "setstretch"
            ) =>
        {
            ("som", NOTHING)
        }
        _ => return None,
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Environment {
    Block,
    /// Changes the font or the language within a paragraph.
    Inline,
    Region(RegionKind),
    /// A figure or a table that is typeset outside the paragraph that contains it.
    Float,
    Math,
    Verbatim,
    Comment,
    /// Drawing commands, in which only the labels of nodes are text.
    Picture,
}

pub fn get_environment(name: &str) -> Option<(&'static str, Environment)> {
    use Environment::*;
    Some(match name.trim_suffix('*') {
        "document" | "abstract" | "center" | "flushleft" | "flushright" | "proof" | "titlepage"
        | "verse" => ("", Block),
        "itemize" | "enumerate" | "description" | "compactitem" | "compactenum" | "frame"
        | "algorithmic" | "columns" | "tcolorbox" | "mdframed" => ("o", Block),
        "minipage" | "subfigure" | "subtable" | "column" => ("ooom", Block),
        "multicols" | "spacing" | "adjustbox" => ("m", Block),
        "list" | "adjustwidth" => ("mm", Block),
        "otherlanguage" => ("m", Inline),
        "CJK" => ("omm", Inline),
        "em" | "small" | "footnotesize" | "sloppypar" | "math" => ("", Inline),
        "quote" | "quotation" | "displayquote" | "quoting" => ("", Region(BlockQuote)),
        "thebibliography" => ("m", Region(Bibliography)),
        "tabular" if name.ends_with('*') => ("mom", Region(Table)),
        "tabular" | "longtable" | "supertabular" | "tblr" => ("om", Region(Table)),
        "tabularx" | "tabulary" | "xltabular" => ("mom", Region(Table)),
        "figure" | "table" | "algorithm" | "sidewaysfigure" | "sidewaystable" | "SCfigure"
        | "marginfigure" | "listing" => ("o", Float),
        "wrapfigure" | "wraptable" => ("omom", Float),
        "equation" | "align" | "gather" | "multline" | "eqnarray" | "displaymath" | "flalign"
        | "split" | "cases" | "matrix" | "pmatrix" | "bmatrix" | "vmatrix" | "aligned"
        | "gathered" => ("", Math),
        "array" | "alignat" | "subarray" | "IEEEeqnarray" => ("om", Math),
        "verbatim" => ("", Verbatim),
        "Verbatim" | "lstlisting" => ("o", Verbatim),
        "minted" => ("om", Verbatim),
        "comment" | "filecontents" | "CCSXML" | "luacode" => ("", Comment),
        "tikzpicture" | "pgfpicture" | "picture" | "pspicture" | "circuitikz" | "tikzcd" => {
            ("", Picture)
        }
        _ => return None,
    })
}
