//! The one path by which commands write files: whole or not at all, and never over an input.
//!
//! Every file that a command reads or will write is noted here, so that no output can replace an
//! input or another output, in whichever order they are named.

use crate::progress;
use ringcheck_jobs::{Error, Result};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

/// The links that a path may go through, as on Linux.
const MOST_LINKS: usize = 40;

struct Files {
    inputs: BTreeSet<PathBuf>,
    outputs: BTreeSet<PathBuf>,
    /// How many outputs have been neither written nor waived.
    unwritten: usize,
    /// The temporary file that is being written.
    unfinished: Option<PathBuf>,
}

fn files() -> MutexGuard<'static, Files> {
    static FILES: Mutex<Files> = Mutex::new(Files {
        inputs: BTreeSet::new(),
        outputs: BTreeSet::new(),
        unwritten: 0,
        unfinished: None,
    });
    FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether this command was asked to write a file.
pub fn has_outputs() -> bool {
    !files().outputs.is_empty()
}

/// Whether a file that was asked for has not been written.
pub fn has_unwritten() -> bool {
    files().unwritten > 0
}

/// Ends the process from any thread, and leaves no temporary file.
pub fn exit(status: u8) -> ! {
    let _files = remove_unfinished();
    std::process::exit(status.into())
}

/// While the guard is held, no other temporary file can appear.
fn remove_unfinished() -> MutexGuard<'static, Files> {
    let files = files();
    if let Some(unfinished) = &files.unfinished {
        let _ = fs::remove_file(unfinished);
    }
    files
}

/// Notes that `path` is going to be read.
pub fn note_input(path: &Path) -> Result<()> {
    // A pipe has no real path, and nothing can replace it.
    if let Some(real) = path.canonicalize().ok().filter(|real| real.is_file()) {
        let mut files = files();
        if files.outputs.contains(&real) {
            return Err(Error::cannot(
                "write",
                path,
                "it is an input of this command",
            ));
        }
        files.inputs.insert(real);
    }
    Ok(())
}

/// Opens an input file.
pub fn open(path: &Path) -> Result<File> {
    note_input(path)?;
    File::open(path).map_err(|error| Error::cannot("read", path, error))
}

/// A file that is to be written, and is known to be writable. Make it before the long work. If it
/// is then neither written nor waived, the command does not exit with 0.
pub struct OutputFile {
    path: PathBuf,
    target: Destination,
}

enum Destination {
    /// The regular file to replace, with links followed.
    Replace(PathBuf),
    /// The file that standard output goes to, under any name.
    Stdout,
    /// The file that standard error goes to.
    Stderr,
    /// A device, a pipe, or a file that the shell has opened, as in `/dev/fd/3`.
    Append,
}

impl OutputFile {
    /// Checks that `path` can be written, and leaves it as it is.
    pub fn new(path: &Path) -> Result<Self> {
        // In `verify --html mine.ring`, the flag has taken the model for its file.
        let is_model =
            |path: &Path| (path.extension()).is_some_and(|it| it.eq_ignore_ascii_case("ring"));
        if is_model(path) || path.canonicalize().is_ok_and(|real| is_model(&real)) {
            let path = path.display();
            return Err(Error::input(format!(
                "{path} is a name for a model; give the output another"
            )));
        }
        Self::for_model(path)
    }

    /// [`Self::new`] for an output that is a model, and so may end in `.ring`.
    pub fn for_model(path: &Path) -> Result<Self> {
        let refuse = |why: &dyn std::fmt::Display| Error::cannot("write", path, why);
        let (target, real) = target(path).map_err(|error| refuse(&error))?;
        let mut files = files();
        if files.inputs.contains(&real) {
            return Err(refuse(&"it is an input of this command"));
        }
        if !files.outputs.insert(real) && matches!(target, Destination::Replace(_)) {
            return Err(refuse(&"it is named for two outputs"));
        }
        files.unwritten += 1;
        let path = path.to_owned();
        Ok(Self { path, target })
    }

    /// [`Self::new`] for a flag that may be absent.
    pub fn optional(path: Option<&Path>) -> Result<Option<Self>> {
        path.map(Self::new).transpose()
    }

    /// The path as the user gave it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Makes `text` the file's content.
    pub fn write(&self, text: &str) -> Result<()> {
        self.write_with(|file| file.write_all(text.as_bytes()))
    }

    /// Makes what `fill` writes the file's content. A failure or Ctrl-C leaves the old content.
    pub fn write_with(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let fill = |sink: &mut dyn Write| {
            let mut writer = BufWriter::with_capacity(1 << 16, sink);
            fill(&mut writer)?;
            writer.flush()
        };
        progress::clear();
        let append = || File::options().append(true).open(&self.path);
        match &self.target {
            Destination::Replace(real) => replace(real, fill),
            Destination::Stdout => fill(&mut io::stdout()),
            Destination::Stderr => fill(&mut io::stderr()),
            Destination::Append => append().and_then(|mut file| fill(&mut file)),
        }
        .map_err(|error| Error::cannot("write", &self.path, error))?;
        self.waive();
        Ok(())
    }

    /// Notes that nothing more is owed to this file. Call it once, in place of writing.
    pub fn waive(&self) {
        files().unwritten -= 1;
    }
}

/// How to write `path`, and its real path.
fn target(path: &Path) -> io::Result<(Destination, PathBuf)> {
    let names_directory = path.to_string_lossy().ends_with(std::path::is_separator);
    let real = match (fs::metadata(path), path.file_name()) {
        (Ok(metadata), _) if metadata.is_file() => path.canonicalize()?,
        (Ok(metadata), _) if !metadata.is_dir() => {
            return Ok((Destination::Append, path.to_owned()));
        }
        (Err(error), _) if error.kind() != io::ErrorKind::NotFound => return Err(error),
        (Err(_), Some(name)) if !names_directory => directory(&std::path::absolute(path)?)
            .canonicalize()?
            .join(name),
        _ => return Err(io::ErrorKind::IsADirectory.into()),
    };
    let is = |stream| fs::canonicalize(stream).is_ok_and(|stream| stream == real);
    let target = if is("/dev/stdout") {
        Destination::Stdout
    } else if is("/dev/stderr") {
        Destination::Stderr
    } else if names_descriptor(path) {
        Destination::Append
    } else {
        if real.exists() {
            File::options().write(true).open(&real)?;
        }
        tempfile::tempfile_in(directory(&real)).map_err(|error| error.kind())?;
        Destination::Replace(real.clone())
    };
    Ok((target, real))
}

/// Whether `path` is, or links to, one of this process's open files.
fn names_descriptor(path: &Path) -> bool {
    let Ok(descriptors) = fs::canonicalize("/dev/fd") else {
        return false;
    };
    let follow = |link: &PathBuf| Some(directory(link).join(link.read_link().ok()?));
    std::iter::successors(std::path::absolute(path).ok(), follow)
        .take(MOST_LINKS)
        .any(|link| {
            directory(&link)
                .canonicalize()
                .is_ok_and(|it| it == descriptors)
        })
}

fn directory(file: &Path) -> &Path {
    file.parent()
        .expect("an absolute path to a file has a parent")
}

/// Fills a temporary file beside `real`, and renames it.
fn replace(real: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    static HANDLERS: Once = Once::new();
    HANDLERS.call_once(|| crate::signals::before_ending(remove_unfinished));
    let temporary = {
        let mut files = files();
        let temporary = tempfile::Builder::new()
            .prefix(".ringcheck-")
            .make_in(directory(real), |path| File::create_new(path))?;
        files.unfinished = Some(temporary.path().to_owned());
        temporary
    };
    if let Ok(old) = fs::metadata(real) {
        temporary.as_file().set_permissions(old.permissions())?;
    }
    fill(&mut temporary.as_file())?;
    let mut files = files();
    files.unfinished = None;
    temporary.persist(real)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("report");
        let file = OutputFile::new(&path).unwrap();
        assert!(!path.exists());
        file.write("old").unwrap();
        let failed = file.write_with(|file| {
            file.write_all(&[b'x'; 100_000])?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(failed.is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 1);
    }

    /// Runs itself again as a child, which sends itself signals in the middle of a write.
    #[cfg(target_os = "linux")]
    #[test]
    fn a_signal_ends_a_write_with_its_own_status_and_leaves_no_file() {
        use std::os::unix::process::ExitStatusExt;
        use std::process::Command;
        const SCRIPT: &str = "RINGCHECK_TEST_SIGNALS";
        if let Ok(script) = std::env::var(SCRIPT) {
            let _ = OutputFile::new("report".as_ref())
                .unwrap()
                .write_with(|file| {
                    file.write_all(&[b'x'; 100_000])?;
                    Command::new("sh").args(["-c", &script]).status()?;
                    std::thread::sleep(std::time::Duration::from_secs(60));
                    Ok(())
                });
            return;
        }
        // The last case is that of `nohup`, under which a hangup must end nothing.
        for (disposition, script, signal) in [
            ("--default-signal", "kill -INT $PPID", 2),
            ("--default-signal", "kill -HUP $PPID", 1),
            ("--default-signal", "kill -TERM $PPID", 15),
            (
                "--ignore-signal=HUP",
                "kill -HUP $PPID; kill -TERM $PPID",
                15,
            ),
        ] {
            let directory = tempfile::tempdir().unwrap();
            let child = Command::new("env")
                .arg(disposition)
                .arg(std::env::current_exe().unwrap())
                .arg("a_signal_ends_a_write")
                .env(SCRIPT, script)
                .current_dir(&directory)
                .output();
            assert_eq!(child.unwrap().status.signal(), Some(signal), "{script}");
            assert_eq!(fs::read_dir(&directory).unwrap().count(), 0, "{script}");
        }
    }
}
