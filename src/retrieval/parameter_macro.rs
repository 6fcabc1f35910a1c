//! Declaration of structs of scoring parameters.

/// Defines a struct of public `f32` fields with `Default`, serde support and `validate`.
///
/// Each field is a doc comment followed by `name = default, min..=max;`.
macro_rules! define_scoring_parameters {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident {
            $($(#[$field_attribute:meta])* $field:ident = $default:expr, $range:expr;)*
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        $visibility struct $name {
            $(
                $(#[$field_attribute])*
                #[doc = ""]
                #[doc = concat!("Default: ", stringify!($default), ".")]
                #[doc = concat!("Valid range: `", stringify!($range), "`.")]
                pub $field: f32,
            )*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl $name {
            /// The name and valid range of each field, in declaration order.
            pub(crate) const VALID_RANGES: &[(&str, std::ops::RangeInclusive<f32>)] =
                &[$((stringify!($field), $range),)*];

            /// Returns an error for the first field that is NaN or outside its valid range.
            pub fn validate(&self) -> $crate::error::Result<()> {
                for ((name, range), value) in Self::VALID_RANGES.iter().zip([$(self.$field,)*]) {
                    if !range.contains(&value) {
                        let (min, max) = (range.start(), range.end());
                        return Err($crate::error::Error::invalid_parameter(
                            $crate::error::Parameter::Scoring,
                            format!("has {name}={value}, outside the valid range {min}..={max}"),
                        ));
                    }
                }
                Ok(())
            }
        }
    };
}

pub(crate) use define_scoring_parameters;
