//! Runs the binary in a scratch directory.

use serde_json::Value;
use std::path::PathBuf;
use std::process::Command;
use tempfile::TempDir;

/// What a run gave.
#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            status: output.status.code().expect("no signal ends it"),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "\n{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that standard output holds `text`, however many spaces part its words.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let found = squeezed(&self.stdout).contains(&squeezed(text));
        assert!(found, "no {text:?} in\n{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that standard output does not hold `text`.
    #[track_caller]
    pub fn omits(self, text: &str) -> Self {
        let found = squeezed(&self.stdout).contains(&squeezed(text));
        assert!(!found, "{text:?} in\n{}", self.stdout);
        self
    }

    /// Asserts that the input was refused, with `text` on standard error.
    #[track_caller]
    pub fn refuses(self, text: &str) -> Self {
        assert!(
            self.stderr.contains(text),
            "no {text:?} in\n{}",
            self.stderr
        );
        self.exits(2)
    }

    /// The one line of JSON on standard output.
    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!(self.stdout.lines().count(), 1, "{self:?}");
        self.json_lines().remove(0)
    }

    #[track_caller]
    pub fn json_lines(&self) -> Vec<Value> {
        self.stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// An empty directory to run in.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// The same directory, with one more file.
    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names of the files here, sorted.
    pub fn files(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// `ringcheck` with `arguments`, which are split and quoted as in a shell.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ringcheck"));
        command
            .args(shlex::split(arguments).unwrap())
            .current_dir(self.0.path());
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }
}

/// Runs a command that needs no files.
pub fn ringcheck(arguments: &str) -> Run {
    Scratch::new().run(arguments)
}
