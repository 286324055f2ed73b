//! The native program.

pub mod relay;
mod serve;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// What a command says when it fails: one sentence that names the cause.
type Failure = Box<dyn std::error::Error + Send + Sync>;

/// An endless procedural landscape: export it, check its settings, or serve its page.
#[derive(Parser)]
#[command(name = "endless-terrain", version)]
struct Program {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Serve a folder over HTTP, with the headers that let the page use threads
    Serve(serve::Arguments),
}

/// Runs the program on the process's arguments. It exits with 0, with 1 on a failure, or with 2 on wrong usage.
pub fn main() -> ExitCode {
    let outcome = match Program::parse().command {
        Command::Serve(arguments) => serve::run(arguments),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            eprintln!("error: {failure}");
            ExitCode::FAILURE
        }
    }
}
