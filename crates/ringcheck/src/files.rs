//! Reading input files, and writing output files whole or not at all.
//!
//! Every file that a command reads or will write is noted here, so that no output can replace an
//! input or another output, in whichever order they are named.

use crate::status::{Error, Result};
use bytesize::ByteSize;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The status that a shell reports for a program that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

struct Files {
    inputs: Vec<PathBuf>,
    outputs: Vec<PathBuf>,
    /// The temporary file that is being written.
    unfinished: Option<PathBuf>,
}

fn files() -> MutexGuard<'static, Files> {
    static FILES: Mutex<Files> = Mutex::new(Files {
        inputs: Vec::new(),
        outputs: Vec::new(),
        unfinished: None,
    });
    FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

fn cannot(verb: &str, path: &Path, why: impl Display) -> Error {
    Error::input(format!("cannot {verb} {}: {why}", path.display()))
}

/// Whether this command was asked to write a file.
pub fn has_outputs() -> bool {
    !files().outputs.is_empty()
}

/// Reads a text file of at most `limit`, without its byte-order mark.
pub fn read_text(path: &Path, limit: ByteSize) -> Result<String> {
    let mut bytes = Vec::new();
    open(path)?
        .take(limit.0 + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| cannot("read", path, error))?;
    if bytes.contains(&0) {
        return Err(cannot(
            "read",
            path,
            "it is binary or UTF-16; save it as UTF-8 text",
        ));
    }
    if bytes.len() as u64 > limit.0 {
        return Err(cannot(
            "read",
            path,
            format!("it is larger than the limit of {limit}"),
        ));
    }
    let text = String::from_utf8_lossy(&bytes);
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

/// Opens an input file.
pub fn open(path: &Path) -> Result<File> {
    let file = File::open(path).map_err(|error| cannot("read", path, error))?;
    // A pipe has no real path, and nothing can replace it.
    if let Ok(real) = path.canonicalize() {
        let mut files = files();
        if files.outputs.contains(&real) {
            return Err(cannot("write", path, "it is an input of this command"));
        }
        files.inputs.push(real);
    }
    Ok(file)
}

/// A file that is to be written, and is known to be writable. Make it before the long work.
pub struct OutputFile {
    path: PathBuf,
    /// The regular file to replace, with links followed. A device or a pipe has none.
    real: Option<PathBuf>,
}

impl OutputFile {
    /// Checks that `path` can be written, and leaves it as it is.
    pub fn new(path: &Path) -> Result<Self> {
        let real = writable(path).map_err(|error| cannot("write", path, error))?;
        let mut files = files();
        if let Some(real) = &real {
            if files.inputs.contains(real) {
                return Err(cannot("write", path, "it is an input of this command"));
            }
            if files.outputs.contains(real) {
                return Err(cannot("write", path, "it is named for two outputs"));
            }
        }
        files
            .outputs
            .push(real.as_deref().unwrap_or(path).to_owned());
        Ok(Self {
            path: path.to_owned(),
            real,
        })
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
        let fill = |file: &File| {
            let mut writer = BufWriter::new(file);
            fill(&mut writer)?;
            writer.flush()
        };
        match &self.real {
            Some(real) => replace(real, fill),
            None => File::create(&self.path).and_then(|file| fill(&file)),
        }
        .map_err(|error| cannot("write", &self.path, error))
    }
}

/// The real path of a regular file that can be made or replaced, or `None` for a device or a pipe.
fn writable(path: &Path) -> io::Result<Option<PathBuf>> {
    let names_directory = path.to_string_lossy().ends_with(std::path::is_separator);
    let real = match (fs::metadata(path), path.file_name()) {
        (Ok(metadata), _) if metadata.is_file() => {
            File::options().write(true).open(path)?;
            path.canonicalize()?
        }
        (Ok(metadata), _) if !metadata.is_dir() => return Ok(None),
        (Err(error), _) if error.kind() != io::ErrorKind::NotFound => return Err(error),
        (Err(_), Some(name)) if !names_directory => directory(&std::path::absolute(path)?)
            .canonicalize()?
            .join(name),
        _ => return Err(io::ErrorKind::IsADirectory.into()),
    };
    tempfile::tempfile_in(directory(&real)).map_err(|error| error.kind())?;
    Ok(Some(real))
}

fn directory(file: &Path) -> &Path {
    file.parent()
        .expect("an absolute path to a file has a parent")
}

/// Fills a temporary file beside `real`, and renames it.
fn replace(real: &Path, fill: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
    // This fails where a handler is set already, or where the signals are ignored, as under nohup.
    let _ = ctrlc::try_set_handler(|| {
        // The lock is held to the end, so no other temporary file can appear.
        let files = files();
        if let Some(unfinished) = &files.unfinished {
            let _ = fs::remove_file(unfinished);
        }
        std::process::exit(INTERRUPTED);
    });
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
    fill(temporary.as_file())?;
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

    /// Runs itself again as a child, which sends itself Ctrl-C in the middle of a write.
    #[cfg(target_os = "linux")]
    #[test]
    fn an_interrupted_write_leaves_no_file() {
        use std::process::Command;
        const TARGET: &str = "RINGCHECK_TEST_INTERRUPTED_FILE";
        if let Some(path) = std::env::var_os(TARGET) {
            let _ = OutputFile::new(path.as_ref()).unwrap().write_with(|file| {
                file.write_all(&[b'x'; 100_000])?;
                Command::new("sh")
                    .args(["-c", "kill -INT $PPID"])
                    .status()?;
                std::thread::sleep(std::time::Duration::from_secs(60));
                Ok(())
            });
            return;
        }
        let directory = tempfile::tempdir().unwrap();
        // A test run in the background would otherwise hand down an ignored signal.
        let child = Command::new("env")
            .arg("--default-signal")
            .arg(std::env::current_exe().unwrap())
            .arg("an_interrupted_write_leaves_no_file")
            .env(TARGET, directory.path().join("report"))
            .output();
        assert_eq!(child.unwrap().status.code(), Some(INTERRUPTED));
        assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 0);
    }
}
