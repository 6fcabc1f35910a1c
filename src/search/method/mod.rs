//! Which method finds the passages, and its settings by name.

pub mod encoplot;
pub mod fastdocode;

use std::str::FromStr;

use serde::Serialize;
use serde::de::DeserializeOwned;

use self::encoplot::EncoplotOptions;
use self::fastdocode::FastDocodeOptions;
use crate::error::{Error, Parameter, Result};

/// How passages are found. The papers' methods are baselines for comparison, and may miss a
/// verbatim run that the default always finds.
///
/// ```
/// use plagindex::{FastDocodeOptions, Method};
///
/// let mut method: Method = "fastdocode".parse()?;
/// method.set("preset", "simtf0")?;
/// method.set("m", "20")?;
/// let options = FastDocodeOptions { m: 20, ..FastDocodeOptions::preset("simtf0")? };
/// assert_eq!(method, Method::FastDocode(options));
/// # Ok::<(), plagindex::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Method {
    /// Shared n-grams seed the alignments, and words determine their boundaries.
    #[default]
    Adaptive,
    /// The ENCOPLOT paper's pipeline. An index must have [`Grams::Bytes`](crate::Grams::Bytes).
    ///
    /// The documents of one call compete for each source, and are held in memory together.
    Encoplot(EncoplotOptions),
    /// The FastDocode paper's, which reads the whole text of an index.
    FastDocode(FastDocodeOptions),
}

/// `adaptive`, `encoplot` or `fastdocode`, with the default settings.
impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "adaptive" => Ok(Self::Adaptive),
            "encoplot" => Ok(Self::Encoplot(EncoplotOptions::default())),
            "fastdocode" => Ok(Self::FastDocode(FastDocodeOptions::default())),
            _ => Err(Error::InvalidOption(format!(
                "no method is named \"{name}\"; there are adaptive, encoplot and fastdocode"
            ))),
        }
    }
}

impl Method {
    /// Sets the field `name` of the method's options from text. For FastDocode the name `preset`
    /// sets them all.
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        match self {
            Self::FastDocode(options) if name == "preset" => {
                *options = FastDocodeOptions::preset(value)?;
                Ok(())
            }
            Self::FastDocode(options) => set_field(options, name, value),
            Self::Encoplot(options) => set_field(options, name, value),
            Self::Adaptive => Err(Error::invalid_parameter(
                Parameter::Method,
                format!("is adaptive, which has no setting \"{name}\"; choose another method"),
            )),
        }
    }

    pub(super) fn validate(&self) -> Result<()> {
        let bounds = match self {
            Self::Adaptive => Vec::new(),
            Self::Encoplot(options) => options.bounds(),
            Self::FastDocode(options) => options.bounds(),
        };
        match bounds.into_iter().find(|(_, value, min, max)| !(min..=max).contains(&value)) {
            Some((name, _, min, max)) => Err(Error::InvalidOption(format!(
                "the setting \"{name}\" must be between {min} and {max}"
            ))),
            None => Ok(()),
        }
    }
}

fn set_field<T: Serialize + DeserializeOwned>(
    options: &mut T,
    name: &str,
    value: &str,
) -> Result<()> {
    let invalid = |error| Error::InvalidOption(format!("the setting \"{name}\": {error}"));
    let mut fields: serde_json::Map<_, _> =
        serde_json::to_value(&*options).and_then(serde_json::from_value).map_err(invalid)?;
    let Some(field) = fields.get_mut(&name.replace('-', "_")) else {
        let names = fields.keys().cloned().collect::<Vec<_>>().join(", ");
        return Err(Error::InvalidOption(format!(
            "this method has no setting \"{name}\"; it has {names}"
        )));
    };
    *field = serde_json::from_str(value).unwrap_or_else(|_| value.replace('-', "_").into());
    *options = serde_json::from_value(fields.into()).map_err(invalid)?;
    Ok(())
}
