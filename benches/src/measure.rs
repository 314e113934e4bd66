//! Runs a process, and takes its time and peak memory.

use crate::Result;
use bytesize::ByteSize;
use serde_json::Value;
use std::io;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use wait4::Wait4;

/// One finished process.
pub struct Measured {
    pub stdout: String,
    pub succeeded: bool,
    /// Wall time, from before it starts until it has ended.
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub peak: ByteSize,
}

pub fn measure(command: &mut Command) -> Result<Measured> {
    let started = Instant::now();
    let mut child = command
        .stdout(Stdio::piped())
        .spawn()
        .map_err(|error| format!("cannot run {}: {error}", command.get_program().display()))?;
    let stdout = io::read_to_string(child.stdout.take().expect("it is piped"))?;
    let ended = child.wait4()?;
    Ok(Measured {
        stdout,
        succeeded: ended.status.success(),
        seconds: started.elapsed().as_secs_f64(),
        cpu_seconds: (ended.rusage.utime + ended.rusage.stime).as_secs_f64(),
        peak: ByteSize(ended.rusage.maxrss),
    })
}

/// The output of a command that has to succeed.
pub fn output(command: &mut Command) -> Result<String> {
    let run = measure(command)?;
    if !run.succeeded {
        return Err(format!("{command:?} failed\n{}", run.stdout).into());
    }
    Ok(run.stdout)
}

/// The binary under test.
pub struct Ringcheck {
    binary: PathBuf,
    runs: NonZero<usize>,
}

impl Ringcheck {
    /// Takes `binary`, or else builds the release one.
    pub fn find(binary: Option<PathBuf>, runs: NonZero<usize>) -> Result<Self> {
        let binary = match binary {
            Some(binary) => std::path::absolute(binary)?,
            None => build()?,
        };
        Ok(Self { binary, runs })
    }

    /// A command that finds the files of `benches/models` by their names.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.binary);
        command.current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("models"));
        command
    }

    /// The run of median time, and its line of JSON. Of a sweep, that is a line with the worst verdict.
    pub fn time(&self, arguments: &[&str]) -> Result<(Measured, Value)> {
        let run = |_| {
            // With standard error on a terminal it would draw progress bars.
            measure(
                self.command()
                    .args(arguments)
                    .arg("--json")
                    .stderr(Stdio::null()),
            )
        };
        let mut runs: Vec<_> = (0..self.runs.get()).map(run).collect::<Result<_>>()?;
        runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let median = runs.swap_remove(runs.len() / 2);
        let lines = serde_json::Deserializer::from_str(&median.stdout).into_iter();
        let lines = lines.map_while(std::result::Result::ok);
        let badness = |line: &Value| {
            let verdicts = ["pass", "unknown", "fail"];
            verdicts.iter().position(|&it| line["verdict"] == it)
        };
        let report = lines.max_by_key(badness).ok_or_else(|| {
            format!(
                "`ringcheck {}` printed no report; run it to see why",
                arguments.join(" ")
            )
        })?;
        Ok((median, report))
    }
}

fn build() -> Result<PathBuf> {
    let messages = output(
        Command::new(env!("CARGO"))
            .args(["build", "--release", "--package", "ringcheck"])
            .arg("--message-format=json-render-diagnostics")
            .current_dir(env!("CARGO_MANIFEST_DIR")),
    )?;
    let executable = |line| {
        Some(
            serde_json::from_str::<Value>(line).ok()?["executable"]
                .as_str()?
                .into(),
        )
    };
    Ok(messages
        .lines()
        .rev()
        .find_map(executable)
        .ok_or("cargo built no binary")?)
}
