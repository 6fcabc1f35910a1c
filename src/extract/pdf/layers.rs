//! Optional content: the layers that a viewer does not display when it opens the file.

use std::collections::HashSet;

use hayro_syntax::object::{Array, Dict, Name, ObjectIdentifier};

pub struct HiddenLayers(HashSet<ObjectIdentifier>);

impl HiddenLayers {
    /// Reads the default configuration. If it sets states by zoom level, language or printing
    /// (`AS`), no layer is certainly hidden.
    pub fn from_catalog(catalog: &Dict<'_>) -> Self {
        let properties: Dict<'_> = catalog.get("OCProperties").unwrap_or_default();
        let config = properties.get::<Dict<'_>>("D").filter(|it| !it.contains_key("AS"));
        let config = config.unwrap_or_default();
        let mut layers: HashSet<_> = list_layers(&config, "OFF").into_iter().collect();
        if config.get::<Name<'_>>("BaseState").is_some_and(|state| state.as_str() == "OFF") {
            layers.extend(list_layers(&properties, "OCGs"));
        }
        for layer in list_layers(&config, "ON") {
            layers.remove(&layer);
        }
        Self(layers)
    }

    /// Whether `dict[key]` is a hidden layer. A membership dictionary, which combines layers, is not.
    pub fn contains_entry(&self, dict: &Dict<'_>, key: impl AsRef<[u8]>) -> bool {
        !self.0.is_empty() && dict.get_ref(key).is_some_and(|layer| self.0.contains(&layer.into()))
    }
}

fn list_layers(dict: &Dict<'_>, key: &str) -> Vec<ObjectIdentifier> {
    let layers = dict.get::<Array<'_>>(key).unwrap_or_default();
    layers.raw_iter().filter_map(|layer| Some(layer.as_obj_ref()?.into())).collect()
}
