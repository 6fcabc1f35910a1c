//! The syntax of RTF.

#[derive(Clone, Copy, Debug)]
pub enum Token<'a> {
    Open,
    Close,
    /// A control word or symbol, and its number.
    Control(&'a [u8], Option<i32>),
    /// Text in the current code page.
    Bytes(&'a [u8]),
    /// One byte of such text, written `\'hh`.
    Byte(u8),
}

pub struct Tokens<'a>(pub &'a [u8]);

impl<'a> Tokens<'a> {
    fn take(&mut self, length: usize) -> &'a [u8] {
        let (taken, rest) = self.0.split_at(length.min(self.0.len()));
        self.0 = rest;
        taken
    }

    fn take_while(&mut self, test: impl Fn(&u8) -> bool) -> &'a [u8] {
        self.take(self.0.iter().take_while(|byte| test(byte)).count())
    }

    fn control(&mut self) -> Token<'a> {
        let word = self.take_while(u8::is_ascii_alphabetic);
        if word.is_empty() {
            return match self.take(1) {
                b"'" => {
                    let digits = str::from_utf8(self.take(2)).unwrap_or_default();
                    Token::Byte(u8::from_str_radix(digits, 16).unwrap_or(b'?'))
                }
                &[literal @ (b'\\' | b'{' | b'}')] => Token::Byte(literal),
                symbol => Token::Control(symbol, None),
            };
        }
        let sign = usize::from(matches!(self.0, [b'-', b'0'..=b'9', ..]));
        let digits = self.0[sign..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let number = str::from_utf8(self.take(sign + digits)).ok().and_then(|n| n.parse().ok());
        self.take(usize::from(self.0.starts_with(b" ")));
        if word == b"bin" {
            self.take(number.and_then(|length: i32| length.try_into().ok()).unwrap_or(0));
        }
        Token::Control(word, number)
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        self.take_while(|byte| matches!(byte, b'\r' | b'\n' | 0));
        let text = self.take_while(|byte| !matches!(byte, b'\\' | b'{' | b'}' | b'\r' | b'\n' | 0));
        if !text.is_empty() {
            return Some(Token::Bytes(text));
        }
        Some(match self.take(1).first()? {
            b'{' => Token::Open,
            b'}' => Token::Close,
            _ => self.control(),
        })
    }
}
