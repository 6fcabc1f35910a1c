//! The commands that write an index.

use std::io::{IsTerminal, stderr};
use std::path::Path;

use plagindex::{BuildOptions, Changes, Error, Inputs, Result, UpdateOptions};

use crate::args::{Add, Build, Merge, Remove};
use crate::console::{count, interruptible, say, watch};
use crate::outcome::Outcome;

pub fn build(args: Build, outcome: &mut Outcome) -> Result<()> {
    let is_output = |input| {
        args.output.is_file() && same_file::is_same_file(input, &args.output).unwrap_or(false)
    };
    if args.inputs.iter().filter(|input| input.is_file()).any(is_output) {
        return Err(Error::WouldOverwrite { path: args.output, reason: "it is an input".into() });
    }
    let reading = args.reading.options([args.output.clone()], outcome)?;
    let inputs = Inputs::new(&args.inputs, &reading)?;
    let options = BuildOptions {
        grams: args.grams.into(),
        semantic: args.semantic_args.semantic,
        model: args.semantic_args.model_args.model,
        memory: args.memory.bytes,
        force: args.force,
        progress: interruptible(),
    };
    let changes = watch(&options.progress, count(&args.inputs, &reading), || {
        plagindex::build(&args.output, inputs, &options)
    })?;
    tell(&args.output, &changes, outcome);
    Ok(())
}

pub fn add(args: Add, outcome: &mut Outcome) -> Result<()> {
    let reading = args.reading.options([args.index.clone()], outcome)?;
    let inputs = Inputs::new(&args.inputs, &reading)?;
    let options = UpdateOptions {
        replace: args.replace,
        model: args.model_args.model,
        memory: args.memory.bytes,
        progress: interruptible(),
    };
    let changes = watch(&options.progress, count(&args.inputs, &reading), || {
        plagindex::add(&args.index, inputs, &options)
    })?;
    tell(&args.index, &changes, outcome);
    Ok(())
}

pub fn remove(args: Remove, outcome: &mut Outcome) -> Result<()> {
    let options = UpdateOptions {
        memory: args.memory.bytes,
        progress: interruptible(),
        ..UpdateOptions::default()
    };
    let changes =
        watch(&options.progress, || None, || plagindex::remove(&args.index, &args.ids, &options))?;
    tell(&args.index, &changes, outcome);
    Ok(())
}

pub fn merge(args: Merge, outcome: &mut Outcome) -> Result<()> {
    let options = BuildOptions {
        memory: args.memory.bytes,
        force: args.force,
        progress: interruptible(),
        ..BuildOptions::default()
    };
    let changes = watch(
        &options.progress,
        || None,
        || plagindex::merge(&args.indexes, &args.output, &options),
    )?;
    tell(&args.output, &changes, outcome);
    Ok(())
}

/// A person is always told what was done; a script's log, only if documents were skipped.
fn tell(index: &Path, changes: &Changes, outcome: &mut Outcome) {
    outcome.note_changes(changes);
    if stderr().is_terminal() || changes.unchanged > 0 {
        let Changes { added, removed, unchanged, .. } = changes;
        say(format_args!(
            "{}: {added} added, {removed} removed, {unchanged} unchanged",
            index.display()
        ));
    }
}
