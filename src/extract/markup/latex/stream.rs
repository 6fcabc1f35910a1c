//! The token stream: lookahead, arguments, and the limit on macro expansion.

use super::lexer::{Lexer, Token};
use crate::error::Cause;
use crate::extract::error::ExtractionError;

const BASE_BUDGET: usize = 1 << 14;
const BUDGET_PER_SOURCE_BYTE: usize = 64;
const MAX_PENDING_TOKEN_COUNT: usize = 1 << 24;
const MAX_OPTIONAL_TOKEN_COUNT: usize = 256;

pub struct TokenStream<'a> {
    lexer: Lexer<'a>,
    /// Tokens that precede the rest of the source, the next one last.
    pending: Vec<Token<'a>>,
    /// How many more tokens and text bytes may be inserted. Bounds the time and the output size.
    budget: usize,
}

impl<'a> TokenStream<'a> {
    pub fn new(source: &'a str) -> Self {
        let budget =
            source.len().saturating_mul(BUDGET_PER_SOURCE_BYTE).saturating_add(BASE_BUDGET);
        Self { lexer: Lexer { remaining: source }, pending: Vec::new(), budget }
    }

    pub fn check_budget(&self) -> Result<(), ExtractionError> {
        if self.budget > 0 {
            return Ok(());
        }
        let reason =
            format!("LaTeX macros expand past {BUDGET_PER_SOURCE_BYTE} times the file's size");
        Err(ExtractionError::new(Cause::Oversized, reason))
    }

    pub fn read_token(&mut self) -> Option<Token<'a>> {
        self.pending.pop().or_else(|| self.lexer.next())
    }

    pub fn peek_token(&mut self) -> Option<Token<'a>> {
        let token = self.read_token()?;
        self.pending.push(token);
        Some(token)
    }

    /// Makes `tokens` the next tokens of the stream.
    pub fn insert_tokens(&mut self, tokens: &[Token<'a>]) {
        if self.budget == 0 || self.pending.len() > MAX_PENDING_TOKEN_COUNT {
            self.budget = 0;
            return;
        }
        let cost: usize = tokens.iter().map(|token| 1 + token.get_text().len()).sum();
        self.budget = self.budget.saturating_sub(cost + 1);
        self.pending.extend(tokens.iter().rev());
    }

    /// The source, for verbatim reading. `None` inside a macro, whose text is already tokenized.
    pub fn get_lexer(&mut self) -> Option<&mut Lexer<'a>> {
        self.pending.is_empty().then_some(&mut self.lexer)
    }

    pub fn consume_token(&mut self, expected: Token<'_>) -> bool {
        self.peek_token() == Some(expected) && self.read_token().is_some()
    }

    pub fn skip_spaces(&mut self) {
        while self.consume_token(Token::Space) {}
    }

    /// Consumes as many bytes from the start of the next text token as `measure` returns.
    pub fn consume_prefix(&mut self, measure: impl FnOnce(&str) -> usize) -> &'a str {
        let Some(Token::Text(text)) = self.peek_token() else { return "" };
        let (prefix, rest) = text.split_at(measure(text));
        self.pending.pop();
        self.pending.extend((!rest.is_empty()).then_some(Token::Text(rest)));
        prefix
    }

    pub fn consume_character(&mut self, expected: char) -> bool {
        !self.consume_prefix(|text| usize::from(text.starts_with(expected))).is_empty()
    }

    /// A group without its braces, or a single character or command.
    pub fn read_argument(&mut self) -> Vec<Token<'a>> {
        self.skip_spaces();
        match self.peek_token() {
            None | Some(Token::CloseBrace | Token::Paragraph) => Vec::new(),
            Some(Token::OpenBrace) => {
                self.read_group(Token::OpenBrace, Token::CloseBrace, usize::MAX).unwrap_or_default()
            }
            Some(Token::Text(_)) => {
                vec![Token::Text(self.consume_prefix(|text| text.ceil_char_boundary(1)))]
            }
            Some(_) => self.read_token().into_iter().collect(),
        }
    }

    /// The name in the next argument, such as that of an environment or a command.
    pub fn read_name(&mut self) -> &'a str {
        let get_name = |token| match token {
            Token::Text(name) | Token::Command(name) => Some(name),
            _ => None,
        };
        self.read_argument().into_iter().find_map(get_name).unwrap_or_default()
    }

    pub fn read_optional(&mut self) -> Option<Vec<Token<'a>>> {
        let has_space = self.consume_token(Token::Space);
        let argument =
            self.read_group(Token::Text("["), Token::Text("]"), MAX_OPTIONAL_TOKEN_COUNT);
        self.pending.extend((has_space && argument.is_none()).then_some(Token::Space));
        argument
    }

    /// The tokens between `opening` and `closing`. Consumes nothing if the group does not start
    /// here or does not end within `max_count` tokens.
    pub fn read_group(
        &mut self,
        opening: Token<'a>,
        closing: Token<'a>,
        max_count: usize,
    ) -> Option<Vec<Token<'a>>> {
        if !self.consume_token(opening) {
            return None;
        }
        let group = self.read_until(closing, max_count);
        self.pending.extend(group.is_none().then_some(opening));
        group
    }

    /// The tokens before the first `delimiter` outside braces. Consumes nothing if there is none
    /// within `max_count` tokens.
    pub fn read_until(&mut self, delimiter: Token<'a>, max_count: usize) -> Option<Vec<Token<'a>>> {
        let (mut tokens, mut depth) = (Vec::new(), 0_isize);
        while depth >= 0
            && tokens.len() < max_count.min(MAX_PENDING_TOKEN_COUNT)
            && let Some(token) = self.read_token()
        {
            match token {
                _ if token == delimiter && depth == 0 => return Some(tokens),
                Token::Text(text)
                    if depth == 0
                        && let Token::Text(pattern) = delimiter
                        && let Some((before, after)) = text.split_once(pattern) =>
                {
                    tokens.extend((!before.is_empty()).then_some(Token::Text(before)));
                    self.pending.extend((!after.is_empty()).then_some(Token::Text(after)));
                    return Some(tokens);
                }
                Token::OpenBrace => depth += 1,
                Token::CloseBrace => depth -= 1,
                _ => {}
            }
            tokens.push(token);
        }
        self.insert_tokens(&tokens);
        None
    }

    /// Skips the arguments in `signature`: `s` is a star, `o` is optional, `p` is optional in
    /// parentheses, `m` is mandatory, `k` is a list of keys, and `d` is a dimension.
    pub fn skip_arguments(&mut self, signature: &str) {
        for kind in signature.bytes() {
            match kind {
                b's' => drop(self.consume_character('*')),
                b'o' => drop(self.read_optional()),
                b'p' => drop(
                    self.consume_prefix(|text| if text.starts_with('(') { text.len() } else { 0 }),
                ),
                b'm' => drop(self.read_argument()),
                b'k' => self.skip_keys(),
                _ => self.skip_dimension(),
            }
        }
    }

    /// Skips a comma-separated list of keys. An argument that is prose stays in the stream.
    fn skip_keys(&mut self) {
        const MAX_WORDS_PER_KEY: usize = 3;
        let argument = self.read_argument();
        let mut keys = argument.split(|token| token.get_text().contains(','));
        if keys.any(|key| {
            key.split(|token| *token == Token::Space).filter(|word| !word.is_empty()).count()
                > MAX_WORDS_PER_KEY
        }) {
            self.insert_tokens(&argument);
        }
    }

    /// Skips the operand of a TeX primitive, such as `= -2.5pt plus 1fil`.
    fn skip_dimension(&mut self) {
        loop {
            self.consume_character('=');
            self.skip_spaces();
            let number = self.consume_prefix(measure_number);
            if !number.is_empty() {
                // A unit that is attached to the number may be followed by text.
                let measure_attached_unit =
                    |text: &str| measure_unit(text).max(text.get(..2).map_or(0, measure_unit));
                if self.consume_prefix(measure_attached_unit).is_empty() {
                    self.skip_spaces();
                    self.consume_prefix(measure_unit);
                }
                self.skip_spaces();
            }
            if !self.consume_token(Token::Text("plus")) && !self.consume_token(Token::Text("minus"))
            {
                return;
            }
        }
    }
}

fn measure_number(text: &str) -> usize {
    text.bytes().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'-' | b'+')).count()
}

fn measure_unit(text: &str) -> usize {
    let units = [
        "pt", "em", "ex", "cm", "mm", "in", "bp", "pc", "sp", "mu", "fil", "fill", "truecm",
        "truein",
    ];
    if units.contains(&text) { text.len() } else { 0 }
}

pub fn is_dimension(text: &str) -> bool {
    let number_length = measure_number(text);
    number_length > 0 && measure_unit(&text[number_length..]) > 0
}
