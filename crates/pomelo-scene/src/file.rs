//! Scenes on disk, and writing any file so that a failure loses nothing.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::text::{Lines, read};
use crate::{MAX_FILE_BYTES, Problem, Scene};

/// The problems of one file. It prints a `file:line: message` for each.
#[derive(Clone, Debug, thiserror::Error)]
pub struct FileError {
    pub path: PathBuf,
    pub problems: Vec<Problem>,
}

impl FileError {
    fn of_io(path: &Path, doing: &str, error: &io::Error) -> Self {
        Self { path: path.into(), problems: vec![Problem::new(format!("cannot {doing} it: {error}"))] }
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let lines = self.problems.iter().map(|problem| {
            let line = problem.line.map_or(String::new(), |line| format!(":{line}"));
            format!("{}{line}: {problem}", self.path.display())
        });
        out.write_str(&lines.collect::<Vec<_>>().join("\n"))
    }
}

/// A scene that remembers where in its file each part stood.
#[derive(Clone, Debug)]
pub struct SceneFile {
    pub scene: Scene,
    pub path: PathBuf,
    lines: Lines,
}

impl SceneFile {
    pub fn load(path: &Path) -> Result<Self, FileError> {
        let mut text = String::new();
        let contents = File::open(path).and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_string(&mut text));
        contents.map_err(|error| FileError::of_io(path, "read", &error))?;
        let (scene, lines) = read(&text).map_err(|problems| FileError { path: path.into(), problems })?;
        Ok(Self { scene, path: path.into(), lines })
    }

    /// Gives a problem that was found after loading its file and line.
    pub fn blame(&self, problem: Problem) -> FileError {
        FileError { path: self.path.clone(), problems: vec![self.lines.locate(problem)] }
    }
}

impl Scene {
    pub fn load(path: &Path) -> Result<Self, FileError> {
        SceneFile::load(path).map(|file| file.scene)
    }

    pub fn save(&self, path: &Path) -> Result<(), FileError> {
        let text = self.to_ron();
        let written = match text.len() <= MAX_FILE_BYTES {
            true => write_atomically(path, |file| file.write_all(text.as_bytes())),
            false => Err(io::ErrorKind::FileTooLarge.into()),
        };
        written.map_err(|error| FileError::of_io(path, "save", &error))
    }
}

/// Replaces the file at `path` with what `write` writes, or on any failure leaves it as it was. Its permissions stay,
/// and so does a symbolic link to it. A device or a pipe is written directly. The file is not buffered.
pub fn write_atomically<T, E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut File) -> Result<T, E>,
) -> Result<T, E> {
    let old = fs::metadata(path).ok();
    if let Some(old) = &old {
        // Opening also refuses a read-only file, which renaming would replace.
        let mut file = File::options().write(true).open(path)?;
        if !old.is_file() {
            return write(&mut file);
        }
    }
    let target = behind_links(path)?;
    let folder = target.parent().unwrap_or(Path::new(""));
    // Unlike a private temporary file, one made by `create_new` gets the usual permissions.
    let mut new = tempfile::Builder::new().prefix(".pomelo-").make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    let result = write(new.as_file_mut())?;
    new.as_file().sync_all()?;
    new.persist(target).map_err(|failure| failure.error)?;
    Ok(result)
}

/// Where `path` leads, even if nothing is there yet.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        match fs::read_link(&path) {
            Ok(target) => path = path.with_file_name("").join(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("too many levels of symbolic links"))
}
