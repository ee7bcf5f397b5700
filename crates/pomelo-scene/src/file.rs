//! Scenes on disk.

use std::fmt;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::limits::MAX_FILE_BYTES;
use crate::text::{Lines, open_bytes};
use crate::{Problem, Scene, write_atomically};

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
        let mut bytes = Vec::new();
        let contents = File::open(path).and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes));
        contents.map_err(|error| FileError::of_io(path, "read", &error))?;
        let (scene, lines) = open_bytes(&bytes).map_err(|problems| FileError { path: path.into(), problems })?;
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
