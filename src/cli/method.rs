//! The flags that choose a method and change its settings.

use std::path::PathBuf;

use clap::Args;
use plagindex::{Error, Grams, Method, Parameter, Result, ScoringParameters};

use crate::console::io_error;

#[derive(Args)]
#[command(next_help_heading = "Method")]
pub struct Choosing {
    /// The detection method: the default, or that of the ENCOPLOT or FastDocode paper
    ///
    /// The papers' methods are baselines, and can miss a verbatim run that the default always
    /// finds. With encoplot, an index file must have been built with --grams bytes.
    #[arg(long, default_value = "adaptive", value_parser = ["adaptive", "encoplot", "fastdocode"])]
    method: String,
    /// For fastdocode: a row of the paper's Table 1 [default: simvp0]
    ///
    /// The rows are simvp0 to simvp2, simtf0 to simtf2, and simparalell0 to simparalell2. The names
    /// alphabetical, term-frequency and exhaustive select the three rows that end in 0. The rows
    /// that end in 1 use bigrams, and are the slowest. A short essay seldom passes the default's
    /// theta1 = 18, so try exhaustive.
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,
    /// For encoplot: the seed of the random starting points [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Set a parameter of the paper's method, such as top=20 or theta1=10 (repeatable)
    ///
    /// For encoplot, the names and defaults are top=51, small_jump=4, window=16, rounds=30,
    /// attempts=10, grow_contiguity=0.5, max_jump=512, keep_contiguity=0.75, min_length=256,
    /// core_skip=256, min_core_share=0.5, max_difference=0.5, failures=3 and seed=0.
    ///
    /// For fastdocode, they are sort=alphabetical, n=3, sw=5, theta1=18, theta2=5, k=250, m=200,
    /// st=100, pe=0.3 and tau_min=30.
    ///
    /// The Rust documentation of EncoplotOptions and FastDocodeOptions defines each parameter.
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_setting)]
    set: Vec<(String, String)>,
    /// For the default method: a JSON file of the scoring parameters to override
    ///
    /// "plagindex scoring" prints all parameters. Their names can change in any release.
    #[arg(long, value_name = "FILE")]
    scoring: Option<PathBuf>,
}

fn parse_setting(setting: &str) -> Result<(String, String), &'static str> {
    let (name, value) = setting.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.into(), value.into()))
}

impl Choosing {
    pub fn read_scoring(&self) -> Result<ScoringParameters> {
        let Some(path) = &self.scoring else { return Ok(ScoringParameters::default()) };
        let json = std::fs::read(path).map_err(io_error(path))?;
        serde_json::from_slice(&json).map_err(|error| Error::InvalidParameter {
            parameter: Parameter::Scoring,
            problem: format!("{}: {error}", path.display()),
        })
    }

    pub fn method(&self) -> Result<Method> {
        let mut method: Method = self.method.parse()?;
        self.preset.iter().try_for_each(|preset| method.set("preset", preset))?;
        self.seed.iter().try_for_each(|seed| method.set("seed", &seed.to_string()))?;
        self.set.iter().try_for_each(|(name, value)| method.set(name, value))?;
        Ok(method)
    }
}

/// The n-grams that a directory is indexed with.
pub fn grams_for(method: &Method) -> Grams {
    if matches!(method, Method::Encoplot(_)) { Grams::Bytes } else { Grams::Words }
}
