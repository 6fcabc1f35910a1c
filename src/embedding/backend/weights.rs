//! Reading the tensors of a safetensors file.

use std::ops::Range;

use safetensors::{Dtype, SafeTensors};

pub struct Weights<'a> {
    file: &'a [u8],
    tensors: SafeTensors<'a>,
}

impl<'a> Weights<'a> {
    pub fn parse(file: &'a [u8]) -> Result<Self, String> {
        Ok(Self { file, tensors: SafeTensors::deserialize(file).map_err(|it| it.to_string())? })
    }

    /// The byte range in the file of the `f32` tensor `name`, which must have `shape`.
    pub fn find_tensor(&self, name: &str, shape: &[usize]) -> Result<Range<usize>, String> {
        let tensor = self.tensors.tensor(name).map_err(|error| error.to_string())?;
        if tensor.dtype() != Dtype::F32 || tensor.shape() != shape {
            return Err(format!(
                "tensor {name}: expected F32 {shape:?}, got {} {:?}",
                tensor.dtype(),
                tensor.shape()
            ));
        }
        let start = tensor.data().as_ptr().addr() - self.file.as_ptr().addr();
        Ok(start..start + tensor.data().len())
    }

    pub fn read_tensor(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, String> {
        Ok(iter_floats(&self.file[self.find_tensor(name, shape)?]).collect())
    }
}

pub fn iter_floats(bytes: &[u8]) -> impl Iterator<Item = f32> {
    bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes))
}
