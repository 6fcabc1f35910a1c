//! The native module of the Python package. It converts values, and the library does the work.

#![deny(unsafe_code)]

mod arguments;
mod cross;
mod decisions;
mod documents;
mod errors;
mod index;
mod job;
mod maintain;
mod metadata;
mod options;
mod output;
mod preparation;
mod rank;
mod read_options;
mod records;
mod search;
mod shards;
mod wire;

/// The engine behind the package `plagindex`. Import from there.
#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::cross::{answer_cross_request, cross_shards};
    #[pymodule_export]
    use crate::decisions::read_decisions;
    #[pymodule_export]
    use crate::documents::{InputFile, extract, list_files, serve_worker};
    #[pymodule_export]
    use crate::index::Index;
    #[pymodule_export]
    use crate::maintain::{build, build_shard, fingerprint, merge};
    #[pymodule_export]
    use crate::metadata::{MetadataRules, load_metadata};
    #[pymodule_export]
    use crate::output::{rows, write};
    #[pymodule_export]
    use crate::records::{
        AlsoIn, Decision, Excluded, Flag, Group, GroupMembership, Occurrence, Passage, Report,
        Source, Stretch,
    };
    #[pymodule_export]
    use crate::search::{Results, compare};
    #[pymodule_export]
    use crate::shards::{
        add_frequencies, conclude, find_matches, frequencies, ids_in_part, open_shards,
        read_batches,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
