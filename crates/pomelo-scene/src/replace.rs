//! Writing any file so that a failure loses nothing.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// A file's new contents, complete and on the disk beside it. Dropping them leaves the file as it was.
#[must_use]
pub struct Replacement(Option<(TempPath, PathBuf)>);

impl Replacement {
    /// The old file's permissions stay, and so does a symbolic link to it. A device or a pipe is written at once.
    /// The file is not buffered.
    pub fn write<E: From<io::Error>>(path: &Path, write: impl FnOnce(&mut File) -> Result<(), E>) -> Result<Self, E> {
        let Some(target) = replaceable(path)? else {
            return write(&mut File::options().write(true).open(path)?).map(|()| Self(None));
        };
        // Unlike a private temporary file, one made by `create_new` gets the usual permissions.
        let mut new =
            tempfile::Builder::new().prefix(".pomelo-").make_in(folder(&target), |it| File::create_new(it))?;
        if let Ok(old) = target.metadata() {
            new.as_file().set_permissions(old.permissions())?;
        }
        write(new.as_file_mut())?;
        new.as_file().sync_all()?;
        Ok(Self(Some((new.into_temp_path(), target))))
    }

    pub fn commit(self) -> io::Result<()> {
        self.0.map_or(Ok(()), |(new, target)| Ok(new.persist(target)?))
    }
}

/// Replaces the file at `path` with what `write` writes, or on any failure leaves it as it was.
pub fn write_atomically<E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut File) -> Result<(), E>,
) -> Result<(), E> {
    Ok(Replacement::write(path, write)?.commit()?)
}

/// A file with no name on the disk that `path` is on, which vanishes however the process ends. It fails if `path`
/// cannot be written, so that a long job learns that at its start.
pub fn scratch_for(path: &Path) -> io::Result<File> {
    replaceable(path)?.map_or_else(tempfile::tempfile, |target| tempfile::tempfile_in(folder(&target)))
}

fn folder(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// The file that writing to `path` replaces or makes. A device or a pipe has none.
fn replaceable(path: &Path) -> io::Result<Option<PathBuf>> {
    match fs::metadata(path) {
        Ok(old) if old.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        Ok(old) if !old.is_file() => return Ok(None),
        // Opening refuses a read-only file, which renaming would replace.
        Ok(_) => drop(File::options().write(true).open(path)?),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        Err(error) => return Err(error),
    }
    // A link may lead to nothing yet. `metadata` has refused a loop of them.
    let mut target = std::path::absolute(path)?;
    while let Ok(next) = fs::read_link(&target) {
        target = folder(&target).join(next);
    }
    fs::metadata(folder(&target)).map(|_| Some(target))
}
