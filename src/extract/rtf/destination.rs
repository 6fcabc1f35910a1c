//! The control words that determine what the rest of their group contains.

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Destination {
    #[default]
    Text,
    FontTable,
    ColorTable,
    StyleSheet,
    FieldInstruction,
    ObjectClass,
    Picture,
    /// The name and the value of a shape property.
    PropertyName,
    PropertyValue,
    /// The ANSI half of a `\upr` pair, which a `\ud` group repeats in Unicode.
    AnsiAlternative,
    Skipped,
}

impl Destination {
    /// The destination that `word` selects in document text. `is_ignorable` is whether the group
    /// starts with `\*` and `word`, which tells a reader to skip it unless it knows `word`.
    pub fn from_control_word(word: &[u8], is_ignorable: bool) -> Self {
        match word {
            b"fonttbl" => Self::FontTable,
            b"colortbl" => Self::ColorTable,
            b"stylesheet" => Self::StyleSheet,
            b"fldinst" => Self::FieldInstruction,
            b"objclass" => Self::ObjectClass,
            b"pict" => Self::Picture,
            b"sn" => Self::PropertyName,
            b"sv" => Self::PropertyValue,
            b"upr" => Self::AnsiAlternative,
            // Style references, which are not destinations.
            b"cs" | b"ds" | b"s" | b"ts" => Self::Text,
            // Destinations with visible text.
            b"footnote" | b"field" | b"fldrslt" | b"result" | b"ud" | b"shp" | b"shpgrp"
            | b"shpinst" | b"shptxt" | b"shprslt" | b"shppict" | b"do" | b"dptxbxtext"
            | b"mmath" | b"moMath" | b"moMathPara" | b"nesttableprops" => Self::Text,
            // Metadata and definitions.
            b"info" | b"generator" | b"template" | b"nextfile" | b"filetbl" | b"revtbl"
            | b"listtable" | b"listoverridetable" | b"userprops" | b"docvar" | b"private"
            | b"objdata" | b"objname" | b"datafield" | b"formfield" | b"bkmkstart" | b"bkmkend"
            // Comments, index entries and automatic text.
            | b"annotation" | b"atnid" | b"atnauthor" | b"xe" | b"tc" | b"tcn" | b"listtext"
            | b"pntext" | b"pntxta" | b"pntxtb" | b"ftnsep" | b"ftnsepc" | b"ftncn"
            | b"aftnsep" | b"aftnsepc" | b"aftncn"
            // Duplicates for older readers.
            | b"nonesttables" | b"nonshppict" | b"mmathPict"
            // The properties of a formula element.
            | [b'm', .., b'P', b'r'] => Self::Skipped,
            _ if is_ignorable => Self::Skipped,
            _ => Self::Text,
        }
    }
}
