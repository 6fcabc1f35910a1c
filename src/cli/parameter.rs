//! The library's parameters as flags.

use plagindex::Parameter;

pub fn format_flag(parameter: Parameter) -> String {
    let words: Vec<_> = match parameter {
        Parameter::Globs => vec!["glob"],
        Parameter::ExcludeGlobs => vec!["exclude", "glob"],
        Parameter::ExcludeSources => vec!["exclude", "source"],
        _ => parameter.get_name().split('_').collect(),
    };
    format!("--{}", words.join("-"))
}
