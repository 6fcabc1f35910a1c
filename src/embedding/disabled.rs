//! The model of a build without the feature `semantic`. It cannot be loaded.

use std::sync::Arc;

use super::{ModelIdentity, StaticVector, create_model_error};
use crate::error::Result;
use crate::work::Progress;

pub enum Model {}

impl Model {
    pub fn load(name: &str, _: Option<u128>, _: &Progress) -> Result<Arc<Self>> {
        Err(create_model_error(name, "plagindex was compiled without the feature `semantic`"))
    }

    pub fn get_identity(&self) -> &ModelIdentity {
        match *self {}
    }

    pub fn tokenize(&self, _: &str) -> Vec<u32> {
        match *self {}
    }

    pub fn get_token_vector(&self, _: u32) -> &[i8] {
        match *self {}
    }

    pub fn sum_token_vectors(&self, _: &[u32]) -> StaticVector {
        match *self {}
    }

    pub fn embed_sentences(&self, _: &[&[u32]], _: &Progress) -> Result<Vec<Arc<[f32]>>> {
        match *self {}
    }
}
