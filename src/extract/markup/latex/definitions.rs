//! The macros, environments and conditionals that a document defines.

use std::collections::HashMap;

use super::lexer::Token;
use super::stream::TokenStream;

const MAX_PARAMETER_COUNT: usize = 9;
const MAX_DELIMITED_TOKEN_COUNT: usize = 512;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum MacroName<'a> {
    Command(&'a str),
    Begin(&'a str),
    End(&'a str),
    Acronym(&'a str),
}

#[derive(Clone)]
enum Parameter<'a> {
    Mandatory,
    /// With its default value.
    Optional(Vec<Token<'a>>),
    Delimited(Token<'a>),
    Star,
}

#[derive(Default)]
struct Macro<'a> {
    /// A token that must follow the name, as in `\def\name/{...}`.
    prefix: Option<&'a str>,
    parameters: Vec<Parameter<'a>>,
    body: Vec<Token<'a>>,
}

#[derive(Default)]
pub struct Definitions<'a> {
    macros: HashMap<MacroName<'a>, std::rc::Rc<Macro<'a>>>,
    /// The value of each `\newif`, by its name without `if`.
    flags: HashMap<&'a str, bool>,
    /// For each open conditional, whether its `\else` branch is known to be inactive.
    conditionals: Vec<bool>,
    pub has_unterminated_conditional: bool,
}

impl<'a> Definitions<'a> {
    /// Replaces the arguments at the start of `stream` by the body of the macro, if it is defined.
    pub fn expand_macro(&self, name: MacroName<'a>, stream: &mut TokenStream<'a>) -> bool {
        let Some(definition) = self.macros.get(&name) else { return false };
        if let Some(prefix) = definition.prefix {
            stream.consume_prefix(|text| if text.starts_with(prefix) { prefix.len() } else { 0 });
        }
        let read_argument = |parameter: &Parameter<'a>| match parameter {
            Parameter::Mandatory => Some(stream.read_argument()),
            Parameter::Optional(_) => stream.read_optional(),
            Parameter::Delimited(delimiter) => {
                stream.read_until(*delimiter, MAX_DELIMITED_TOKEN_COUNT)
            }
            Parameter::Star => stream.consume_character('*').then(Vec::new),
        };
        let arguments: Vec<_> = definition.parameters.iter().map(read_argument).collect();
        // Insertion is at the front of the stream, so the body is traversed backwards.
        let mut body = &definition.body[..];
        loop {
            body = match body {
                [] => return true,
                [rest @ .., Token::Parameter, Token::Parameter, Token::Text(text)] => {
                    stream.insert_tokens(&[Token::Parameter, Token::Text(text)]);
                    rest
                }
                [rest @ .., Token::Parameter, Token::Text(text)]
                    if let digit @ b'1'..=b'9' = text.as_bytes()[0] =>
                {
                    let index = usize::from(digit - b'1');
                    if text.len() > 1 {
                        stream.insert_tokens(&[Token::Text(&text[1..])]);
                    }
                    match (arguments.get(index), definition.parameters.get(index)) {
                        (Some(Some(argument)), _) | (_, Some(Parameter::Optional(argument))) => {
                            stream.insert_tokens(argument)
                        }
                        _ => stream.insert_tokens(&[]),
                    }
                    rest
                }
                [rest @ .., token] => {
                    stream.insert_tokens(&[*token]);
                    rest
                }
            };
        }
    }

    /// Reads the definition that `command` starts. Returns whether it starts one.
    pub fn read_definition(&mut self, command: &str, stream: &mut TokenStream<'a>) -> bool {
        match command {
            "newcommand"
            | "renewcommand"
            | "providecommand"
            | "DeclareRobustCommand"
            | "newrobustcmd"
            | "DeclareMathOperator"
            | "NewDocumentCommand"
            | "RenewDocumentCommand"
            | "DeclareDocumentCommand"
            | "ProvideDocumentCommand" => {
                stream.skip_arguments("s");
                let name = MacroName::Command(stream.read_name());
                let parameters = read_parameters(command, stream);
                let definition = Macro { prefix: None, parameters, body: stream.read_argument() };
                if command != "providecommand" || !self.macros.contains_key(&name) {
                    self.define_macro(name, definition);
                }
            }
            "newenvironment"
            | "renewenvironment"
            | "NewDocumentEnvironment"
            | "RenewDocumentEnvironment" => {
                stream.skip_arguments("s");
                let name = stream.read_name();
                let parameters = read_parameters(command, stream);
                self.define_macro(
                    MacroName::Begin(name),
                    Macro { prefix: None, parameters, body: stream.read_argument() },
                );
                self.define_macro(
                    MacroName::End(name),
                    Macro { body: stream.read_argument(), ..Macro::default() },
                );
            }
            "newtheorem" => {
                stream.skip_arguments("s");
                let name = MacroName::Begin(stream.read_name());
                stream.skip_arguments("o");
                let body = [stream.read_argument(), vec![Token::Space]].concat();
                self.define_macro(name, Macro { body, ..Macro::default() });
                stream.skip_arguments("o");
            }
            "def" | "gdef" | "edef" | "xdef" => self.read_primitive_definition(stream),
            "let" => {
                let name = MacroName::Command(stream.read_name());
                stream.consume_character('=');
                let target = stream.read_name();
                match self.macros.get(&MacroName::Command(target)) {
                    Some(definition) => drop(self.macros.insert(name, definition.clone())),
                    None => self.define_macro(
                        name,
                        Macro { body: vec![Token::Builtin(target)], ..Macro::default() },
                    ),
                }
            }
            "newacronym" | "newabbreviation" => {
                stream.skip_arguments("o");
                let name = MacroName::Acronym(stream.read_name());
                self.define_macro(name, Macro { body: stream.read_argument(), ..Macro::default() });
                stream.skip_arguments("m");
            }
            "newif" => drop(self.flags.insert(stream.read_name().trim_prefix("if"), false)),
            _ => return false,
        }
        true
    }

    fn read_primitive_definition(&mut self, stream: &mut TokenStream<'a>) {
        let name = MacroName::Command(stream.read_name());
        let Some(pattern) = stream.read_until(Token::OpenBrace, 8 * MAX_PARAMETER_COUNT) else {
            return;
        };
        let body = stream.read_until(Token::CloseBrace, usize::MAX).unwrap_or_default();
        let mut parts = pattern.split(|token| *token == Token::Parameter);
        let prefix = parts.next().and_then(<[_]>::first).map(|token| token.get_text());
        let parameters = parts.take(MAX_PARAMETER_COUNT).map(|part| match part {
            [Token::Text(number), ..]
                if let Some(delimiter) = number.get(1..).filter(|rest| !rest.is_empty()) =>
            {
                Parameter::Delimited(Token::Text(delimiter))
            }
            [_, delimiter, ..] => Parameter::Delimited(*delimiter),
            _ => Parameter::Mandatory,
        });
        self.define_macro(name, Macro { prefix, parameters: parameters.collect(), body });
    }

    /// A command that is not defined keeps its arguments as text, which is the safe approximation
    /// for a macro that depends on the internals of TeX.
    fn define_macro(&mut self, name: MacroName<'a>, mut definition: Macro<'a>) {
        let is_internal = |token: &Token<'_>| {
            matches!(*token, Token::Command(command) if command.len() > 1 && command.contains('@')
                || matches!(command, "ifx" | "if" | "ifnum" | "ifdim" | "ifcase" | "csname" | "expandafter" | "futurelet" | "catcode"))
        };
        let is_structural = matches!(name, MacroName::Command(command) if command.ends_with("section")
            || matches!(command, "begin" | "end" | "par" | "item" | "chapter" | "paragraph" | "footnote" | "thanks" | "caption" | "cite" | "label" | "ref" | "bibitem" | "title" | "author" | "maketitle" | "\\"))
            || matches!(name, MacroName::Begin(environment) | MacroName::End(environment)
                if matches!(environment, "document" | "abstract" | "thebibliography" | "quote" | "quotation"));
        if is_structural || definition.body.iter().any(is_internal) {
            self.macros.remove(&name);
            return;
        }
        for token in &mut definition.body {
            if let Token::Command(command) = *token
                && name == MacroName::Command(command)
            {
                *token = Token::Builtin(command);
            }
        }
        self.macros.insert(name, definition.into());
    }

    /// Evaluates `command` if it is part of a conditional. Both branches of an unknown one are kept.
    pub fn read_conditional(
        &mut self,
        command: &str,
        is_math: bool,
        stream: &mut TokenStream<'a>,
    ) -> bool {
        for (suffix, value) in [("true", true), ("false", false)] {
            if let Some(flag) =
                command.strip_suffix(suffix).and_then(|name| self.flags.get_mut(name))
            {
                *flag = value;
                return true;
            }
        }
        let value = match command {
            "fi" => {
                self.conditionals.pop();
                return true;
            }
            "else" => {
                if self.conditionals.pop_if(|is_inactive| *is_inactive).is_some() {
                    self.skip_branch(false, stream);
                }
                return true;
            }
            _ if !is_conditional(command, stream) => return false,
            "iftrue" => Some(true),
            "iffalse" => Some(false),
            "ifmmode" => Some(is_math),
            "if" if stream.consume_token(Token::Text("0")) => Some(false),
            "if" | "ifx" => {
                stream.skip_arguments("mm");
                None
            }
            "ifdefined" => {
                stream.skip_arguments("m");
                None
            }
            "ifnum" | "ifdim" => {
                stream.read_until(Token::Space, 8);
                None
            }
            _ => self.flags.get(&command[2..]).copied(),
        };
        if value != Some(false) || self.skip_branch(true, stream) {
            self.conditionals.push(value == Some(true));
        }
        true
    }

    /// Returns whether the branch ended with `\else`.
    fn skip_branch(&mut self, stops_at_else: bool, stream: &mut TokenStream<'a>) -> bool {
        let mut depth = 0_usize;
        while let Some(token) = stream.read_token() {
            match token {
                Token::Command("else") if depth == 0 && stops_at_else => return true,
                Token::Command("fi") if depth == 0 => return false,
                Token::Command("fi") => depth -= 1,
                Token::Command("newif") => stream.skip_arguments("m"),
                Token::Command(command) if is_conditional(command, stream) => depth += 1,
                _ => {}
            }
        }
        self.has_unterminated_conditional = true;
        false
    }
}

/// `\iff` is a symbol, and `\ifthenelse` and its relatives take their branches as arguments.
fn is_conditional(command: &str, stream: &mut TokenStream<'_>) -> bool {
    matches!(command, "iftrue" | "iffalse" | "ifmmode")
        || command.starts_with("if")
            && command != "iff"
            && stream.peek_token() != Some(Token::OpenBrace)
}

/// Reads `[count][default]`, or the argument specification of `\NewDocumentCommand`.
fn read_parameters<'a>(command: &str, stream: &mut TokenStream<'a>) -> Vec<Parameter<'a>> {
    if command.contains("Document") {
        let specification = stream.read_argument();
        let mut depth = 0;
        let top_level = specification.into_iter().filter(|token| {
            depth +=
                isize::from(*token == Token::OpenBrace) - isize::from(*token == Token::CloseBrace);
            depth == 0
        });
        let letters = top_level.flat_map(|token| token.get_text().bytes());
        let parameters = letters.filter_map(|letter| match letter {
            b'm' => Some(Parameter::Mandatory),
            b'o' | b'O' => Some(Parameter::Optional(Vec::new())),
            b's' => Some(Parameter::Star),
            _ => None,
        });
        return parameters.take(MAX_PARAMETER_COUNT).collect();
    }
    let count = stream
        .read_optional()
        .and_then(|tokens| tokens.iter().find_map(|token| token.get_text().parse().ok()));
    let mut parameters = vec![Parameter::Mandatory; count.unwrap_or(0).min(MAX_PARAMETER_COUNT)];
    if let (Some(default), Some(first)) = (stream.read_optional(), parameters.first_mut()) {
        *first = Parameter::Optional(default);
    }
    parameters
}
