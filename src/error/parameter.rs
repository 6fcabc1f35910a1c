//! The parameters that messages refer to. Each interface spells their names in its own way.

macro_rules! define_parameters {
    ($($variant:ident => $name:literal,)*) => {
        /// A parameter of the library that a message refers to.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum Parameter {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl Parameter {
            /// Its name in the library's option structs.
            pub fn get_name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

define_parameters! {
    AnonymousSources => "anonymous_sources",
    Decisions => "decisions",
    Encoding => "encoding",
    ExcludeGlobs => "exclude_globs",
    ExcludeLater => "exclude_later",
    ExcludeSame => "exclude_same",
    ExcludeSources => "exclude_sources",
    FollowLinks => "follow_links",
    Force => "force",
    Format => "format",
    Globs => "globs",
    Grams => "grams",
    GroupThreshold => "group_threshold",
    Groups => "groups",
    IdField => "id_field",
    InputFormat => "input_format",
    Memory => "memory",
    Metadata => "metadata",
    MetadataPattern => "metadata_pattern",
    Method => "method",
    MinSourceSimilarity => "min_source_similarity",
    MinWords => "min_words",
    Model => "model",
    Order => "order",
    Output => "output",
    Replace => "replace",
    Scoring => "scoring",
    Semantic => "semantic",
    Sigma => "sigma",
    SkipSameId => "skip_same_id",
    TextField => "text_field",
    Top => "top",
}

impl Parameter {
    /// The spelling that `Display` uses.
    pub(crate) fn quote_name(self) -> String {
        format!("`{}`", self.get_name())
    }
}
