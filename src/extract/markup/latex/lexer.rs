//! Tokens under LaTeX's default category codes.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// Never empty. A square bracket is always a token by itself.
    Text(&'a str),
    /// A control sequence, without its backslash.
    Command(&'a str),
    /// A control sequence that is not looked up among the document's macros.
    Builtin(&'a str),
    /// The end of an environment, after the expansion of its closing code.
    EndEnvironment(&'a str),
    OpenBrace,
    CloseBrace,
    MathShift,
    /// `^` or `_`.
    Script,
    /// `#`.
    Parameter,
    Space,
    Paragraph,
}

impl<'a> Token<'a> {
    /// Empty for any other type of token.
    pub fn get_text(self) -> &'a str {
        if let Self::Text(text) = self { text } else { "" }
    }
}

pub struct Lexer<'a> {
    pub remaining: &'a str,
}

impl<'a> Lexer<'a> {
    fn take_bytes(&mut self, length: usize) -> &'a str {
        let (taken, remaining) = self.remaining.split_at(length);
        self.remaining = remaining;
        taken
    }

    fn take_while(&mut self, predicate: impl Fn(u8) -> bool) -> &'a str {
        self.take_bytes(self.remaining.bytes().take_while(|&byte| predicate(byte)).count())
    }

    /// Reads verbatim up to `terminator`, or to the end if it is absent.
    pub fn read_until(&mut self, terminator: &str) -> &'a str {
        let (taken, remaining) =
            self.remaining.split_once(terminator).unwrap_or((self.remaining, ""));
        self.remaining = remaining;
        taken
    }

    /// Reads verbatim between a pair of delimiters on one line, as `\verb` does.
    pub fn read_delimited(&mut self) -> &'a str {
        let mut characters = self.remaining.chars();
        let closing = characters.next().map(|opening| match opening {
            '{' => '}',
            '[' => ']',
            _ => opening,
        });
        let is_end = |character| Some(character) == closing || character == '\n';
        let rest = characters.as_str();
        let (taken, remaining) = rest.split_once(is_end).unwrap_or((rest, ""));
        self.remaining = remaining;
        taken
    }

    fn read_command(&mut self) -> Token<'a> {
        let name = self.take_while(|byte| byte.is_ascii_alphabetic() || byte == b'@');
        if name.is_empty() {
            return Token::Command(self.take_bytes(self.remaining.ceil_char_boundary(1)));
        }
        // White space after a control word is ignored, unless it includes an empty line.
        let rest = self.remaining.trim_ascii_start();
        if self.remaining[..self.remaining.len() - rest.len()].matches('\n').count() < 2
            && name != "@"
        {
            self.remaining = rest;
        }
        Token::Command(name)
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        while self.remaining.starts_with('%') {
            self.read_until("\n");
            if self.take_while(|byte| byte.is_ascii_whitespace()).contains('\n') {
                return Some(Token::Paragraph);
            }
        }
        let space = self.take_while(|byte| byte.is_ascii_whitespace());
        if !space.is_empty() {
            return Some(if space.matches('\n').count() > 1 {
                Token::Paragraph
            } else {
                Token::Space
            });
        }
        let text = self.take_while(|byte| {
            !byte.is_ascii_whitespace()
                && !matches!(
                    byte,
                    b'\\'
                        | b'{'
                        | b'}'
                        | b'$'
                        | b'%'
                        | b'&'
                        | b'#'
                        | b'^'
                        | b'_'
                        | b'~'
                        | b'['
                        | b']'
                )
        });
        if !text.is_empty() || self.remaining.is_empty() {
            return (!text.is_empty()).then_some(Token::Text(text));
        }
        Some(match self.take_bytes(1) {
            "\\" => self.read_command(),
            "{" => Token::OpenBrace,
            "}" => Token::CloseBrace,
            "$" => Token::MathShift,
            "^" | "_" => Token::Script,
            "#" => Token::Parameter,
            "&" | "~" => Token::Builtin(" "),
            bracket => Token::Text(bracket),
        })
    }
}
