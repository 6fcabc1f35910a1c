//! The model's tokenizer, cached in a compiled form that loads ten times faster than its JSON.

use std::io::Write;
use std::path::Path;

use serde_json::Value;
pub use tokie::Tokenizer;

/// The names of the tokens before and after a sequence, in SentencePiece and in WordPiece.
const DELIMITER_NAMES: [[&str; 2]; 2] = [["<s>", "</s>"], ["[CLS]", "[SEP]"]];

/// A tokenizer, and the ids of the tokens before and after each sequence.
pub type CompiledTokenizer = (Tokenizer, [u32; 2]);

/// `None` unless the file at `path` is intact, and has a version that the tokenizer can read.
pub fn read_cached(path: &Path) -> Option<CompiledTokenizer> {
    let bytes = std::fs::read(path).ok()?;
    let (content, checksum) = bytes.split_last_chunk()?;
    if crc32fast::hash(content).to_le_bytes() != *checksum {
        return None;
    }
    let (delimiters, mut tokenizer) = postcard::take_from_bytes(content).ok()?;
    Some((Tokenizer::load(&mut tokenizer).ok()?, delimiters))
}

/// Replaces the file at `path` atomically.
pub fn write_cached(
    path: &Path,
    (tokenizer, delimiters): &CompiledTokenizer,
) -> std::io::Result<()> {
    let mut bytes = postcard::to_vec(delimiters).map_err(std::io::Error::other)?;
    tokenizer.save(&mut bytes).map_err(|error| std::io::Error::other(error.to_string()))?;
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    let mut builder = tempfile::Builder::new();
    // A cache can be shared, so the mode is that of any new file.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file = builder.tempfile_in(path.parent().unwrap_or(path))?;
    file.write_all(&bytes)?;
    file.persist(path)?;
    Ok(())
}

/// Parses `tokenizer.json`. The delimiters must be below `vocab_size`.
pub fn compile_json(json: &[u8], vocab_size: usize) -> Result<CompiledTokenizer, String> {
    let json = str::from_utf8(json).map_err(|error| error.to_string())?;
    let value: Value = serde_json::from_str(json).map_err(|error| error.to_string())?;
    let model_type = &value["model"]["type"];
    if model_type != "Unigram" && model_type != "WordPiece" {
        return Err(format!("model.type is {model_type}, and must be Unigram or WordPiece"));
    }
    let mut tokenizer = tokie::hf::from_json_str(json).map_err(|error| error.to_string())?;
    tokenizer.no_truncation();
    let find_id = |name| tokenizer.token_to_id(name).filter(|&id| (id as usize) < vocab_size);
    let delimiters = (DELIMITER_NAMES.into_iter())
        .find_map(|[first, last]| Some([find_id(first)?, find_id(last)?]))
        .ok_or("the vocabulary has neither <s> and </s> nor [CLS] and [SEP]")?;
    Ok((tokenizer, delimiters))
}
