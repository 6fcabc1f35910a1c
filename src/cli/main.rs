//! The `plagindex` command: flags in, library calls, an exit status out.

mod args;
mod check;
mod console;
mod decision_warnings;
mod eval;
mod flags;
mod input_args;
mod inspect;
mod maintain;
mod man;
mod method;
mod outcome;
mod pairs;
mod parameter;
mod preparation;
mod rank;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use plagindex::{Error, Result};

use args::{Cli, Command};
use outcome::Outcome;

const ERROR: u8 = 2;
const INTERRUPTED: u8 = 130;

fn main() -> ExitCode {
    let mut outcome = Outcome::default();
    match run(Cli::parse(), &mut outcome) {
        Ok(()) => outcome.finish(),
        // The reader has seen enough, as `head` does.
        Err(Error::Io { source, .. }) if source.kind() == ErrorKind::BrokenPipe => {
            outcome.is_incomplete = true;
            outcome.finish()
        }
        Err(error) => {
            console::say(format_args!("{}", error.describe(parameter::format_flag)));
            ExitCode::from(if matches!(error, Error::Cancelled) { INTERRUPTED } else { ERROR })
        }
    }
}

fn run(cli: Cli, outcome: &mut Outcome) -> Result<()> {
    if let Some(threads) = cli.threads {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into());
        pool.build_global().map_err(|error| Error::InvalidOption(format!("--threads: {error}")))?;
    }
    match cli.command {
        Command::Build(args) => maintain::build(args, outcome),
        Command::Add(args) => maintain::add(args, outcome),
        Command::Remove(args) => maintain::remove(args, outcome),
        Command::Merge(args) => maintain::merge(args, outcome),
        Command::Query(args) => check::query(args, outcome),
        Command::Compare(args) => check::compare(args, outcome),
        Command::Cross(args) => check::cross(args, outcome),
        Command::Rank(args) => rank::rank(args, outcome),
        Command::Eval(args) => eval::eval(args),
        Command::Encoplot(args) => inspect::encoplot(args),
        Command::List(args) => inspect::list(args),
        Command::Show(args) => inspect::show(args),
        Command::Info(args) => inspect::info(args),
        Command::Verify { index } => inspect::verify(&index),
        Command::Extract(args) => inspect::extract(args, outcome),
        Command::ExtractWorker => {
            plagindex::serve_worker().map_err(console::io_error("standard input".as_ref()))
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "plagindex", &mut script);
            console::print(|out| out.write_all(&script))
        }
        Command::Scoring => console::print(|out| {
            plagindex::report::write_json(out, &plagindex::ScoringParameters::default())
        }),
        Command::Man => console::print(man::write),
    }
}
