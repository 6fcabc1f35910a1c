//! Values as bytes, for pickling and for Dask's workers. Only this release reads them back.

use plagindex::{Error, Result};
use pyo3::PyErr;
use pyo3::exceptions::PyValueError;
use serde::Serialize;
use serde::de::DeserializeOwned;

const STAMP: &[u8] = concat!("plagindex ", env!("CARGO_PKG_VERSION"), "\n").as_bytes();

/// A value with all its fields, also those that its JSON leaves out.
pub trait Wire: Sized {
    fn write(&self, out: &mut Vec<u8>);
    fn read(input: &mut &[u8]) -> Result<Self>;
}

pub fn write(value: &impl Serialize, out: &mut Vec<u8>) {
    postcard::to_extend(value, out).expect("plain data can always be written to memory");
}

pub fn read<T: DeserializeOwned>(input: &mut &[u8]) -> Result<T> {
    let (value, rest) = postcard::take_from_bytes(input).map_err(|_| foreign())?;
    *input = rest;
    Ok(value)
}

pub fn stamped(fill: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = STAMP.to_vec();
    fill(&mut bytes);
    bytes
}

pub fn unstamped(bytes: &[u8]) -> Result<&[u8]> {
    bytes.strip_prefix(STAMP).ok_or_else(foreign)
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    stamped(|out| write(value, out))
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    read(&mut unstamped(bytes)?)
}

fn foreign() -> Error {
    Error::InvalidOption("this value is damaged, or comes from another release of plagindex".into())
}

pub fn value_error(error: Error) -> PyErr {
    PyValueError::new_err(error.to_string())
}
