//! The subcommands. Each has its flags in `Args`, whose help ends with an example, and a `run`.

mod check_proof;
mod completions;
mod export;
mod impossibility;
mod models;
mod quorum;
mod simulate;
mod synthesize;
mod tables;
mod test;
mod verify;

use crate::files::OutputFile;
use crate::status::Status;
use crate::terminal;
use ringcheck_jobs::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    Verify(verify::VerifyArgs),
    Test(test::TestArgs),
    Synthesize(synthesize::SynthesizeArgs),
    Impossibility(impossibility::ImpossibilityArgs),
    CheckProof(check_proof::CheckProofArgs),
    Models(models::ModelsArgs),
    Simulate(simulate::SimulateArgs),
    Export(export::ExportArgs),
    Quorum(quorum::QuorumArgs),
    Completions(completions::CompletionsArgs),
}

impl Command {
    pub fn run(self) -> Result<Status> {
        match self {
            Self::Verify(args) => verify::run(args),
            Self::Test(args) => test::run(args),
            Self::Synthesize(args) => synthesize::run(args),
            Self::Impossibility(args) => impossibility::run(args),
            Self::CheckProof(args) => check_proof::run(args),
            Self::Models(args) => models::run(args),
            Self::Simulate(args) => simulate::run(args),
            Self::Export(args) => export::run(args),
            Self::Quorum(args) => quorum::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}

/// Writes `drawing`, or else says that there is no `subject` to draw, which is no failure.
fn draw(file: OutputFile, drawing: Option<String>, subject: &str) -> Result<()> {
    let Some(drawing) = drawing else {
        file.waive();
        let path = file.path().display();
        terminal::warn(format!(
            "there is no {subject} to draw, so {path} is not written"
        ));
        return Ok(());
    };
    file.write(&drawing)
}
