//! The character encodings that RTF identifies by number.

use std::borrow::Cow;

use encoding_rs::{Encoding, WINDOWS_1252};

#[derive(Clone, Copy)]
pub enum CodePage {
    Standard(&'static Encoding),
    /// A single-byte encoding that `encoding_rs` lacks, as the characters of bytes 0x80..=0xFF.
    UpperHalf(&'static str),
    /// The encoding of the Symbol font.
    Symbol,
    Unsupported(i32),
}

impl Default for CodePage {
    fn default() -> Self {
        Self::Standard(WINDOWS_1252)
    }
}

impl CodePage {
    /// For `\ansicpg` and `\cpg`.
    pub fn from_number(number: i32) -> Self {
        let label = match number {
            437 => return Self::UpperHalf(DOS_US),
            850 => return Self::UpperHalf(DOS_WESTERN),
            852 => return Self::UpperHalf(DOS_CENTRAL_EUROPEAN),
            10006 => return Self::UpperHalf(MAC_GREEK),
            10029 => return Self::UpperHalf(MAC_CENTRAL_EUROPEAN),
            10081 => return Self::UpperHalf(MAC_TURKISH),
            ..=0 => return Self::default(),
            708 => "iso-8859-6",
            866 => "ibm866",
            932 | 10001 => "shift_jis",
            936 | 10008 | 54936 => "gbk",
            949 | 10003 => "euc-kr",
            950 | 10002 => "big5",
            10000 => "macintosh",
            10007 | 10017 => "x-mac-cyrillic",
            20866 => "koi8-r",
            28591..=28606 => &format!("iso-8859-{}", number - 28590),
            65001 => "utf-8",
            _ => &format!("windows-{number}"),
        };
        Encoding::for_label(label.as_bytes()).map_or(Self::Unsupported(number), Self::Standard)
    }

    /// For a font's `\fcharset`. `None` selects the document's code page.
    pub fn from_character_set(character_set: i32) -> Option<Self> {
        Some(Self::from_number(match character_set {
            0 => 1252,
            77 => 10000,
            78 => 10001,
            79 => 10003,
            80 => 10008,
            81 => 10002,
            83 => 10005,
            84 => 10004,
            85 => 10006,
            86 => 10081,
            87 => 10021,
            88 => 10029,
            89 => 10007,
            128 => 932,
            129 => 949,
            130 => 1361,
            134 => 936,
            136 => 950,
            161 => 1253,
            162 => 1254,
            163 => 1258,
            177 | 181 => 1255,
            178..=180 => 1256,
            186 => 1257,
            204 => 1251,
            222 => 874,
            238 => 1250,
            254 => 437,
            255 => 850,
            _ => return None,
        }))
    }

    pub fn decode(self, bytes: &[u8]) -> Cow<'_, str> {
        let upper_half = match self {
            Self::Standard(encoding) => return encoding.decode_without_bom_handling(bytes).0,
            Self::Symbol => return bytes.iter().copied().map(decode_symbol).collect(),
            Self::UpperHalf(characters) => characters,
            Self::Unsupported(_) => "",
        };
        let decode_byte = |&byte: &u8| match byte.checked_sub(0x80) {
            None => char::from(byte),
            Some(index) => {
                upper_half.chars().nth(index.into()).unwrap_or(char::REPLACEMENT_CHARACTER)
            }
        };
        bytes.iter().map(decode_byte).collect()
    }
}

/// Decodes the letters, digits and ASCII punctuation of the Symbol font. Other glyphs are not part
/// of a word and decode to a space.
pub fn decode_symbol(byte: u8) -> char {
    let letter = match byte {
        b'A'..=b'Z' => "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ".chars().nth((byte - b'A').into()),
        b'a'..=b'z' => "αβχδεφγηιϕκλμνοπθρστυϖωξψζ".chars().nth((byte - b'a').into()),
        b'"' | b'$' | b'\'' => None,
        b' '..=b'?' | b'[' | b']' => Some(char::from(byte)),
        _ => None,
    };
    letter.unwrap_or(' ')
}

const DOS_US: &str = "\
    ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫\
    ╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{a0}";
const DOS_WESTERN: &str = "\
    ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒáíóúñÑªº¿®¬½¼¡«»░▒▓│┤ÁÂÀ©╣║╗╝¢¥┐└┴┬├─┼ãÃ╚╔╩╦╠═╬¤ðÐÊËÈıÍÎ\
    Ï┘┌█▄¦Ì▀ÓßÔÒõÕµþÞÚÛÙýÝ¯´\u{ad}±‗¾¶§÷¸°¨·¹³²■\u{a0}";
const DOS_CENTRAL_EUROPEAN: &str = "\
    ÇüéâäůćçłëŐőîŹÄĆÉĹĺôöĽľŚśÖÜŤťŁ×čáíóúĄąŽžĘę¬źČş«»░▒▓│┤ÁÂĚŞ╣║╗╝Żż┐└┴┬├─┼Ăă╚╔╩╦╠═╬¤đĐĎËďŇÍÎ\
    ě┘┌█▄ŢŮ▀ÓßÔŃńňŠšŔÚŕŰýÝţ´\u{ad}˝˛ˇ˘§÷¸°¨˙űŘř■\u{a0}";
const MAC_GREEK: &str = "\
    Ä¹²É³ÖÜ΅àâä΄¨çéèêë£™îï•½‰ôö¦€ùûü†ΓΔΘΛΞΠß®©ΣΪ§≠°·Α±≤≥¥ΒΕΖΗΙΚΜΦΫΨΩάΝ¬ΟΡ≈Τ«»…\u{a0}ΥΧΆΈœ–―“\
    ”‘’÷ΉΊΌΎέήίόΏύαβψδεφγηιξκλμνοπώρστθωςχυζϊϋΐΰ\u{ad}";
const MAC_CENTRAL_EUROPEAN: &str = "\
    ÄĀāÉĄÖÜáąČäčĆćéŹźĎíďĒēĖóėôöõúĚěü†°Ę£§•¶ß®©™ę¨≠ģĮįĪ≤≥īĶ∂∑łĻļĽľĹĺŅņŃ¬√ńŇ∆«»…\u{a0}ňŐÕőŌ–—“\
    ”‘’÷◊ōŔŕŘ‹›řŖŗŠ‚„šŚśÁŤťÍŽžŪÓÔūŮÚůŰűŲųÝýķŻŁżĢˇ";
const MAC_TURKISH: &str = "\
    ÄÅÇÉÑÖÜáàâäãåçéèêëíìîïñóòôöõúùûü†°¢£§•¶ß®©™´¨≠ÆØ∞±≤≥¥µ∂∑∏π∫ªºΩæø¿¡¬√ƒ≈∆«»…\u{a0}ÀÃÕŒœ–—“\
    ”‘’÷◊ÿŸĞğİıŞş‡·‚„‰ÂÊÁËÈÍÎÏÌÓÔ\u{f8ff}ÒÚÛÙ\u{f8a0}ˆ˜¯˘˙˚¸˝˛ˇ";
