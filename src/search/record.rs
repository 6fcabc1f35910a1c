//! The options of a search as a report's record states them.

use serde::Serialize;
use serde_json::Value;

use super::method::Method;
use super::options::{QueryOptions, ScoringParameters};
use crate::collector::record::RecordedOption;
use crate::collector::review::decisions::hash_text;

/// Every option that can change a result. No value holds a local path.
pub fn describe_options(options: &QueryOptions) -> Vec<RecordedOption> {
    // No `..`, so that a new option does not compile until it is described.
    let QueryOptions {
        method,
        semantic: _, // An index with embeddings implies it, so `describe_model` records it.
        model: _,
        min_words,
        strict_min_words: _, // `allows_short_matches` reads it.
        exclude_quotes,
        exclude_bibliography,
        exclude_boilerplate,
        templates,
        exclude_sources,
        exclude_same,
        exclude_later,
        exclude_common,
        min_source_similarity,
        max_also_in,
        group_threshold,
        decisions: _, // Each report lists those that apply to it.
        own_ids,
        skip_same_id,
        scoring,
        progress: _,
    } = options;
    let short_matches =
        if options.allows_short_matches() { ", or shorter sentences in a mosaic" } else { "" };
    let template_hashes = templates.iter().map(|text| format!("SHA-256 {}", hash_text(text)));
    let common_text = exclude_common.map_or("counted".to_owned(), |max_source_count| {
        format!("not counted if more than {max_source_count} of the sources share it")
    });
    vec![
        create_option("Method", describe_method(method)),
        create_option("Scoring parameters", describe_scoring(scoring)),
        create_option("Shortest passage", format!("{min_words} words{short_matches}")),
        create_exclusion("Quotations", *exclude_quotes),
        create_exclusion("Bibliography", *exclude_bibliography),
        create_exclusion("Boilerplate, headers and footers", *exclude_boilerplate),
        create_exclusion("Repetitive numbers", true),
        create_option("Common text", common_text),
        create_option("Templates", join_values(template_hashes)),
        create_id_list("Excluded sources", exclude_sources),
        create_option("Excluded if equal in", join_values(exclude_same.iter().cloned())),
        create_exclusion("Later sources", *exclude_later),
        create_id_list("Entries set aside", own_ids),
        create_option(
            "Entry with the same id",
            if *skip_same_id { "set aside" } else { "searched" },
        ),
        create_option(
            "Passage groups",
            format!("from text in more than {group_threshold} documents of a cross or batch"),
        ),
        create_option("Sources listed from", format!("{min_source_similarity}%")),
        create_option("Other sources listed", format!("up to {max_also_in} for each passage")),
    ]
}

/// The option that a semantic search adds to its record.
pub fn describe_model(hash: u128) -> RecordedOption {
    create_option(
        "Paraphrases and translations",
        format!("counted, by the model with the hash {hash:032x}"),
    )
}

fn create_option(label: &str, value: impl Into<String>) -> RecordedOption {
    RecordedOption { label: label.to_owned(), value: value.into(), anonymous_value: None }
}

fn create_exclusion(label: &str, is_excluded: bool) -> RecordedOption {
    create_option(label, if is_excluded { "not counted" } else { "counted" })
}

/// `ids` are ids or patterns of ids. One that was given as an absolute path keeps only its name.
fn create_id_list(label: &str, ids: &[String]) -> RecordedOption {
    let remove_directory = |id: &String| match id.rsplit_once(['/', '\\']) {
        Some((_, name)) if std::path::Path::new(id).has_root() => format!("…/{name}"),
        _ => id.clone(),
    };
    RecordedOption {
        anonymous_value: (!ids.is_empty()).then(|| format!("{} (not shown)", ids.len())),
        ..create_option(label, join_values(ids.iter().map(remove_directory)))
    }
}

fn join_values(values: impl Iterator<Item = String>) -> String {
    values.reduce(|list, value| format!("{list}, {value}")).unwrap_or("none".into())
}

fn describe_method(method: &Method) -> String {
    let (name, settings) = match method {
        Method::Adaptive => return "adaptive".into(),
        Method::Encoplot(settings) => ("encoplot", list_settings(settings)),
        Method::FastDocode(settings) => ("fastdocode", list_settings(settings)),
    };
    format!("{name}: {}", settings.join(", "))
}

fn describe_scoring(scoring: &ScoringParameters) -> String {
    if *scoring == ScoringParameters::default() {
        return "default".into();
    }
    let (mut settings, defaults) =
        (list_settings(scoring), list_settings(&ScoringParameters::default()));
    settings.retain(|setting| !defaults.contains(setting));
    format!("default, except {}", settings.join(", "))
}

/// `NAME=VALUE` for each field, where a nested field's name is `OUTER.INNER`.
fn list_settings(settings: &impl Serialize) -> Vec<String> {
    fn flatten_value(name: &str, value: &Value) -> Vec<String> {
        let Value::Object(fields) = value else {
            return vec![format!("{}={value}", name.trim_start_matches('.'))];
        };
        fields.iter().flat_map(|(key, it)| flatten_value(&format!("{name}.{key}"), it)).collect()
    }
    // `to_value` would widen an `f32` such as 0.1 to 0.10000000149011612.
    let value = serde_json::to_string(settings).and_then(|json| serde_json::from_str(&json));
    flatten_value("", &value.unwrap_or_default())
}
