//! Progress messages for a model's one-time preparation, on `sys.stderr`.

use plagindex::{Preparation, PreparationStep};
use pyo3::prelude::*;

/// The last step and tenth that were printed.
#[derive(Default)]
pub struct PreparationDisplay(Option<(PreparationStep, u64)>);

impl PreparationDisplay {
    pub fn update(&mut self, py: Python, preparation: Option<Preparation>) {
        let Some(Preparation { step, completed, total }) = preparation else { return };
        let tenths = 10 * completed / total.max(1);
        let message = match self.0.replace((step, tenths)) {
            Some(previous) if previous == (step, tenths) => return,
            Some((previous_step, _)) if previous_step == step => format!("{}%", 10 * tenths),
            _ => step.describe().to_owned(),
        };
        let stderr = py.import("sys").and_then(|sys| sys.getattr("stderr"));
        // A missing or closed stream must not stop the work.
        stderr.and_then(|it| it.call_method1("write", (format!("plagindex: {message}\n"),))).ok();
    }
}
