//! Removes Base64 and hexadecimal data from text.

use std::borrow::Cow;

/// Encoders wrap lines at 60 columns or more.
const MIN_ENCODED_LINE_BYTES: usize = 60;

fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=')
}

pub fn strip_encoded_data(text: &str) -> Cow<'_, str> {
    let bytes = text.as_bytes();
    let find_run_end =
        |start: usize| start + bytes[start..].iter().take_while(|&&byte| is_base64(byte)).count();
    let (mut output, mut copied_end, mut start) = (String::new(), 0, 0);
    while start < bytes.len() {
        let mut end = find_run_end(start);
        let run = &bytes[start..end];
        if run.len() >= MIN_ENCODED_LINE_BYTES
            && (run.iter().any(u8::is_ascii_digit) && run.iter().any(u8::is_ascii_alphabetic)
                || bytes[..start].ends_with(b";base64,"))
        {
            // The data continues on each following line that holds nothing else.
            let mut is_full_line = run.len() <= 2 * MIN_ENCODED_LINE_BYTES;
            while is_full_line {
                let next_start = bytes.len() - bytes[end..].trim_ascii_start().len();
                let next_end = find_run_end(next_start);
                let line_count =
                    bytes[end..next_start].iter().filter(|&&byte| byte == b'\n').count();
                if line_count != 1 || !matches!(bytes.get(next_end), None | Some(b'\r' | b'\n')) {
                    break;
                }
                (end, is_full_line) = (next_end, next_end - next_start == run.len());
            }
            output.push_str(&text[copied_end..start]);
            copied_end = end;
        }
        start = end + 1;
    }
    if copied_end == 0 { text.into() } else { (output + &text[copied_end..]).into() }
}
