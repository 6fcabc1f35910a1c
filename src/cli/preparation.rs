//! The messages and the progress bar of a model's one-time preparation.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use plagindex::{Preparation, PreparationStep};

use crate::console::say;

/// The running step and its bar, which is drawn only on a terminal.
#[derive(Default)]
pub struct PreparationDisplay(Option<(PreparationStep, ProgressBar)>);

impl PreparationDisplay {
    /// Returns whether a preparation is running.
    pub fn update(&mut self, preparation: Option<Preparation>) -> bool {
        self.0.take_if(|(step, _)| Some(*step) != preparation.map(|it| it.step));
        let Some(Preparation { step, completed, total }) = preparation else { return false };
        let (_, bar) = self.0.get_or_insert_with(|| {
            say(format_args!("{}", step.describe()));
            let style = ProgressStyle::with_template(match step {
                PreparationStep::Download => "{wide_bar} {bytes}/{total_bytes}, {eta} left",
                _ => "{wide_bar} {human_pos}/{human_len} tokens, {elapsed}",
            });
            let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
            (step, ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear))
        });
        bar.set_length(total);
        bar.set_position(completed);
        true
    }
}
