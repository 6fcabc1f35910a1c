//! Executes tokens and writes their text. Groups are on an explicit stack, so nothing recurses.

use unicode_normalization::char::compose;

use super::commands::{Action, Environment, get_command, get_environment};
use super::definitions::{Definitions, MacroName};
use super::lexer::Token;
use super::stream::{TokenStream, is_dimension};
use super::symbols::{get_accent, get_symbol, replace_ligatures};
use crate::analysis::RegionKind;
use crate::extract::document::Document;
use crate::extract::error::ExtractionError;
use crate::extract::limits::{check_depth, check_text_size};
use crate::extract::style::Visibility;
use crate::extract::writer::{Flow, Flows, Gap};

/// How many unclosed groups a closing delimiter may skip.
const MAX_UNCLOSED_GROUP_COUNT: usize = 16;
/// A longer argument of an unknown command is prose, not a key or a list of options.
const MAX_OPTION_TOKEN_COUNT: usize = 32;
const MAX_LISTED_FILE_COUNT: usize = 10;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Delimiter<'a> {
    #[default]
    Brace,
    Math,
    Environment(&'a str),
}

#[derive(Clone, Copy, Default)]
struct Group<'a> {
    delimiter: Delimiter<'a>,
    closing_gap: Gap,
    /// Whether a group that follows immediately is another argument of the same command.
    is_argument: bool,
    /// Whether the group that follows is an alternative that is not displayed.
    has_alternative: bool,
    flow: Flow,
    region_kind: Option<RegionKind>,
    /// In the preamble or among drawing commands.
    is_suppressed: bool,
    is_picture: bool,
    is_math: bool,
    is_phantom: bool,
    is_white: bool,
    /// Inside a command or an environment that may paint a background.
    may_have_background: bool,
}

pub struct Interpreter<'a> {
    stream: TokenStream<'a>,
    definitions: Definitions<'a>,
    flows: Flows,
    group: Group<'a>,
    outer_groups: Vec<Group<'a>>,
    /// In a picture, whether the next group outside brackets is the label of a node.
    expects_label: bool,
    has_german_shorthands: bool,
    is_finished: bool,
    byte_count: usize,
    included_files: Vec<String>,
}

impl<'a> Interpreter<'a> {
    pub fn new(source: &'a str, is_math: bool) -> Self {
        let contains_command = |command: &str| {
            source
                .lines()
                .any(|line| line.split('%').next().is_some_and(|code| code.contains(command)))
        };
        let group = Group {
            is_math,
            // A chapter in its own file has no preamble.
            is_suppressed: contains_command("\\documentclass")
                && contains_command("\\begin{document}"),
            may_have_background: source.contains("{white}")
                && [
                    "pagecolor",
                    "rowcolor",
                    "cellcolor",
                    "columncolor",
                    "colorbox",
                    "beamer",
                    "AddToShipout",
                ]
                .into_iter()
                .any(contains_command),
            ..Group::default()
        };
        Self {
            stream: TokenStream::new(source),
            definitions: Definitions::default(),
            flows: Flows::default(),
            group,
            outer_groups: Vec::new(),
            expects_label: false,
            has_german_shorthands: source.contains("german]{babel}") || source.contains("german}"),
            is_finished: false,
            byte_count: 0,
            included_files: Vec::new(),
        }
    }

    pub fn read_document(mut self) -> Result<Document, ExtractionError> {
        while !self.is_finished
            && let Some(token) = self.stream.read_token()
        {
            self.execute_token(token);
            self.stream.check_budget()?;
            check_depth(self.outer_groups.len())?;
            check_text_size(self.byte_count)?;
        }
        let mut warnings = Vec::new();
        if !self.included_files.is_empty() {
            let (count, files) = (self.included_files.len(), &self.included_files);
            let listed = &files[..count.min(MAX_LISTED_FILE_COUNT)];
            warnings.push(format!("included files were not read ({count} in all): {listed:?}"));
        }
        if self.definitions.has_unterminated_conditional {
            warnings
                .push("a false conditional has no \\fi; the text after it was omitted".to_owned());
        }
        if self.group.is_suppressed && !self.is_finished {
            warnings.push(
                "the file ends inside the preamble or a picture, whose text was omitted".to_owned(),
            );
        }
        Ok(Document { warnings, ..self.flows.finish() })
    }

    fn execute_token(&mut self, token: Token<'a>) {
        match token {
            Token::Text(text) if self.group.is_picture => {
                self.expects_label =
                    text.contains("node") || self.expects_label && !text.contains(';');
                if text == "[" {
                    self.stream.read_until(Token::Text("]"), 8 * MAX_OPTION_TOKEN_COUNT);
                }
            }
            Token::Text(text) if self.group.is_math => self.write_text(text),
            Token::Text(text) => {
                self.write_text(&replace_ligatures(text, self.has_german_shorthands))
            }
            Token::Command(name) => {
                if !self.definitions.expand_macro(MacroName::Command(name), &mut self.stream) {
                    self.execute_command(name);
                }
            }
            Token::Builtin(name) => self.execute_command(name),
            Token::EndEnvironment(name) => {
                self.close_group(Delimiter::Environment(name));
                self.is_finished = name == "document";
            }
            Token::OpenBrace => {
                self.open_group(Delimiter::Brace);
                if self.group.is_picture && std::mem::take(&mut self.expects_label) {
                    (self.group.is_picture, self.group.is_suppressed) = (false, false);
                    self.group.closing_gap = Gap::Line;
                }
            }
            Token::CloseBrace => self.close_group(Delimiter::Brace),
            Token::MathShift => {
                let is_closing = self.group.delimiter == Delimiter::Math;
                let is_display = (!is_closing || self.group.closing_gap == Gap::Line)
                    && self.stream.consume_token(Token::MathShift);
                if is_closing {
                    self.close_group(Delimiter::Math)
                } else {
                    self.open_math(is_display)
                }
            }
            Token::Script if !self.group.is_math => self.write_text("_"),
            Token::Script | Token::Parameter => {}
            Token::Space => self.write_gap(Gap::Space),
            Token::Paragraph => {
                if self.group.delimiter == Delimiter::Math {
                    self.close_group(Delimiter::Math);
                }
                self.write_gap(Gap::Paragraph);
            }
        }
    }

    fn write_text(&mut self, text: &str) {
        let group = self.group;
        if !group.is_suppressed {
            let is_hidden = group.is_phantom || group.is_white && !group.may_have_background;
            let writer = self.flows.at(group.flow);
            writer.set_region(group.region_kind);
            writer.write(text, if is_hidden { Visibility::Blank } else { Visibility::Shown });
            writer.set_region(None);
            self.byte_count += text.len();
        }
    }

    fn write_gap(&mut self, gap: Gap) {
        self.flows.at(self.group.flow).gap(gap);
        if gap == Gap::Paragraph {
            self.flows.end_paragraph(self.group.flow);
        }
    }

    fn open_group(&mut self, delimiter: Delimiter<'a>) {
        self.outer_groups.push(self.group);
        self.group = Group {
            delimiter,
            closing_gap: Gap::None,
            is_argument: false,
            has_alternative: false,
            ..self.group
        };
    }

    /// Enters the next argument if it is in braces, and applies `configure` to it.
    fn open_argument(&mut self, gap: Gap, configure: impl FnOnce(&mut Group<'a>)) {
        self.stream.skip_spaces();
        if self.stream.consume_token(Token::OpenBrace) {
            self.open_group(Delimiter::Brace);
            configure(&mut self.group);
            self.group.closing_gap = gap;
            self.write_gap(gap);
        }
    }

    fn open_math(&mut self, is_display: bool) {
        self.open_group(Delimiter::Math);
        self.group.is_math = true;
        self.group.closing_gap = if is_display { Gap::Line } else { Gap::None };
        self.write_gap(self.group.closing_gap);
    }

    /// A delimiter that matches no open group is ignored.
    fn close_group(&mut self, delimiter: Delimiter<'a>) {
        let open_groups = std::iter::once(&self.group).chain(self.outer_groups.iter().rev());
        let mut closable = open_groups.take(self.outer_groups.len().min(MAX_UNCLOSED_GROUP_COUNT));
        let Some(unclosed_count) = closable.position(|group| group.delimiter == delimiter) else {
            return;
        };
        let mut closed = self.group;
        for _ in 0..=unclosed_count {
            self.write_gap(self.group.closing_gap);
            closed =
                std::mem::replace(&mut self.group, self.outer_groups.pop().unwrap_or_default());
        }
        if closed.has_alternative {
            self.stream.skip_arguments("m");
        } else if closed.is_argument {
            self.read_unknown_arguments(Gap::Space);
        }
    }

    fn execute_command(&mut self, name: &'a str) {
        if let Some((signature, action)) = get_command(name) {
            if name == "href"
                && let Some(lexer) =
                    self.stream.get_lexer().filter(|lexer| lexer.remaining.starts_with('{'))
            {
                // A percent sign in a URL does not start a comment.
                lexer.read_delimited();
                return;
            }
            self.stream.skip_arguments(signature);
            return self.execute_action(action);
        }
        if let Some(symbol) = get_symbol(name) {
            let gap = if symbol.is_math && symbol.text.starts_with(char::is_alphabetic) {
                Gap::Space
            } else {
                Gap::None
            };
            self.write_gap(gap);
            self.write_text(symbol.text);
            return self.write_gap(gap);
        }
        if let Some(accent) = get_accent(name) {
            return self.write_accent(accent);
        }
        match name {
            "begin" => self.begin_environment(),
            "end" => {
                let name = self.stream.read_name();
                self.stream.insert_tokens(&[Token::EndEnvironment(name)]);
                self.definitions.expand_macro(MacroName::End(name), &mut self.stream);
            }
            "(" | "[" => self.open_math(name == "["),
            ")" | "]" => self.close_group(Delimiter::Math),
            "ensuremath" => self.open_argument(Gap::None, |group| group.is_math = true),
            "texorpdfstring" => self.open_argument(Gap::None, |group| group.has_alternative = true),
            "color" | "textcolor" => {
                self.stream.skip_arguments("o");
                let is_white = self.stream.read_name() == "white";
                match name {
                    "color" => self.group.is_white = is_white,
                    _ => self.open_argument(Gap::None, |group| group.is_white = is_white),
                }
            }
            "enquote" | "textquote" | "say" => {
                self.stream.skip_arguments("so");
                let quoted = self.stream.read_argument();
                self.stream.insert_tokens(
                    &[&[Token::Text("“")], &quoted[..], &[Token::Text("”")]].concat(),
                );
            }
            "gls" | "Gls" | "glspl" | "Glspl" | "acrshort" | "acrlong" | "acrfull" => {
                let key = self.stream.read_name();
                if name.ends_with("pl") {
                    self.stream.insert_tokens(&[Token::Text("s")]);
                }
                if !self.definitions.expand_macro(MacroName::Acronym(key), &mut self.stream) {
                    self.write_text(key);
                }
            }
            "xspace" => {
                let is_punctuation = |token: Token<'_>| {
                    token
                        .get_text()
                        .starts_with([',', '.', '\'', '/', '?', ';', ':', '!', '-', ')'])
                };
                if !self.stream.peek_token().is_some_and(is_punctuation) {
                    self.write_gap(Gap::Space);
                }
            }
            "node" | "addlegendentry" if self.group.is_picture => self.expects_label = true,
            _ if self.definitions.read_definition(name, &mut self.stream) => {}
            _ if self.definitions.read_conditional(name, self.group.is_math, &mut self.stream) => {}
            _ if self.group.is_math || self.group.is_picture => {}
            _ if self.stream.consume_character('=') => self.stream.skip_arguments("d"),
            _ => {
                self.stream.skip_arguments("s");
                self.read_unknown_arguments(Gap::None);
            }
        }
    }

    fn execute_action(&mut self, action: Action) {
        match action {
            Action::Gap(gap) => self.write_gap(gap),
            Action::Item => {
                self.write_gap(Gap::Paragraph);
                if let Some(label) = self.stream.read_optional() {
                    self.stream.insert_tokens(
                        &[&[Token::OpenBrace], &label[..], &[Token::CloseBrace, Token::Space]]
                            .concat(),
                    );
                }
            }
            Action::Block(kind) => self.open_argument(Gap::Paragraph, |group| {
                group.region_kind = group.region_kind.or(Some(kind));
            }),
            Action::FrontMatter(kind) => self.open_argument(Gap::Paragraph, |group| {
                group.region_kind = group.region_kind.or(kind);
                group.is_suppressed = group.is_picture;
            }),
            Action::Note => self.open_argument(Gap::Paragraph, |group| {
                (group.flow, group.region_kind) = (Flow::Note, Some(RegionKind::Footnote));
            }),
            // Formulas use phantom digits and symbols for alignment.
            Action::Phantom => match self.stream.read_group(Token::OpenBrace, Token::CloseBrace, 3)
            {
                Some(_) => self.write_gap(Gap::Space),
                None => self.open_argument(Gap::None, |group| {
                    group.is_phantom = true;
                    group.is_suppressed |= group.is_math;
                }),
            },
            Action::Separate => self.open_argument(Gap::Space, |_| {}),
            Action::Verbatim => {
                if let Some(lexer) = self.stream.get_lexer() {
                    lexer.remaining = lexer.remaining.trim_prefix('*');
                    if lexer.remaining.starts_with('[') {
                        lexer.read_delimited();
                    }
                    let text = lexer.read_delimited();
                    self.write_text(text);
                }
            }
            Action::Include => {
                // The primitive `\input` takes a name without braces.
                let name = match self.stream.consume_prefix(str::len) {
                    "" => self
                        .stream
                        .read_argument()
                        .into_iter()
                        .map(|token| if token == Token::Script { "_" } else { token.get_text() })
                        .collect(),
                    name => name.to_owned(),
                };
                if !self.group.is_suppressed {
                    self.included_files.push(name.chars().take(100).collect());
                }
            }
        }
    }

    fn write_accent(&mut self, accent: char) {
        let mut argument = self.stream.read_argument();
        argument.retain(|token| !matches!(token, Token::OpenBrace | Token::CloseBrace));
        let text = match argument.first() {
            Some(Token::Command(name @ ("i" | "j"))) => *name,
            Some(Token::Text(text)) => *text,
            _ => return self.stream.insert_tokens(&argument),
        };
        let mut characters = text.chars();
        let base = characters.next().unwrap_or(' ');
        let accented =
            compose(base, accent).map_or_else(|| format!("{base}{accent}"), String::from);
        self.write_text(&(accented + characters.as_str()));
        self.stream.insert_tokens(&argument[1..]);
    }

    /// Skips the arguments that are options, keys or lengths, and enters the first other one.
    fn read_unknown_arguments(&mut self, gap: Gap) {
        loop {
            let (opening, closing) = match self.stream.peek_token() {
                Some(Token::OpenBrace) => (Token::OpenBrace, Token::CloseBrace),
                Some(Token::Text("[")) => (Token::Text("["), Token::Text("]")),
                _ => return,
            };
            if let Some(argument) = self.stream.read_group(opening, closing, MAX_OPTION_TOKEN_COUNT)
            {
                if is_option(&argument, opening != Token::OpenBrace) {
                    continue;
                }
                self.stream.insert_tokens(&[&[opening], &argument[..], &[closing]].concat());
            }
            self.write_gap(gap);
            return self.open_argument(Gap::None, |group| {
                (group.is_argument, group.may_have_background) = (true, true);
            });
        }
    }

    fn begin_environment(&mut self) {
        let name = self.stream.read_name();
        self.open_group(Delimiter::Environment(name));
        if self.definitions.expand_macro(MacroName::Begin(name), &mut self.stream) {
            self.group.closing_gap = Gap::Line;
            return self.write_gap(Gap::Line);
        }
        let known = get_environment(name);
        let (signature, environment) = known.unwrap_or(("", Environment::Block));
        if matches!(environment, Environment::Verbatim | Environment::Comment)
            && let Some(lexer) = self.stream.get_lexer()
        {
            let mut text = lexer.read_until(&format!("\\end{{{name}}}"));
            if !signature.is_empty() && text.starts_with(['[', '{']) {
                text = text
                    .split_once(if signature.contains('m') { "}\n" } else { "]\n" })
                    .map_or(text, |(_, code)| code);
            }
            if environment == Environment::Verbatim {
                self.group.closing_gap = Gap::Paragraph;
                self.write_gap(Gap::Paragraph);
                self.write_text(text.trim());
            }
            return self.close_group(Delimiter::Environment(name));
        }
        self.stream.skip_arguments(signature);
        let group = &mut self.group;
        group.closing_gap = Gap::Paragraph;
        group.may_have_background |= known.is_none() || matches!(name, "mdframed" | "tcolorbox");
        match environment {
            Environment::Block if matches!(name, "document" | "abstract") => {
                group.is_suppressed = false
            }
            Environment::Block | Environment::Verbatim => {}
            Environment::Inline => group.closing_gap = Gap::None,
            Environment::Region(kind) => group.region_kind = group.region_kind.or(Some(kind)),
            Environment::Math => (group.is_math, group.closing_gap) = (true, Gap::Line),
            Environment::Comment => group.is_suppressed = true,
            Environment::Float | Environment::Picture => {
                group.region_kind = group.region_kind.or(Some(RegionKind::Table));
                if group.flow == Flow::Body {
                    group.flow = Flow::TextBox;
                }
                if environment == Environment::Picture {
                    (group.is_picture, group.is_suppressed, group.may_have_background) =
                        (true, true, true);
                }
            }
        }
        self.write_gap(self.group.closing_gap);
        if known.is_none() {
            self.read_unknown_arguments(Gap::None);
        }
    }
}

/// Whether the argument of an unknown command is a list of options, a key, a path or a length.
fn is_option(argument: &[Token<'_>], is_in_brackets: bool) -> bool {
    let words = argument.split(|token| matches!(token, Token::Space | Token::Builtin(" ")));
    let word_count = words.filter(|word| !word.is_empty()).count();
    let mut texts = argument.iter().map(|token| token.get_text());
    if argument.contains(&Token::MathShift) {
        false
    } else if word_count > 1 {
        2 * texts.filter(|text| text.len() > 1 && text.contains('=')).count() >= word_count
    } else {
        let is_key = |text: &str| text.is_ascii() && text.trim_suffix(':').contains(['=', ':']);
        is_in_brackets || texts.any(|text| is_key(text) || is_dimension(text))
    }
}
