//! Writing any file so that a failure loses nothing.
//!
//! The new contents go into a temporary file, which is then renamed over the old one. Where that would lose the old
//! file's owner, group, extended attributes or other hard links, they are copied into it instead.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::destination::{Destination, folder};

/// A file's new contents, complete and on the disk beside it. Dropping them leaves the file as it was.
#[must_use]
pub struct Replacement(Option<Staged>);

struct Staged {
    new: TempPath,
    target: PathBuf,
    can_rename: bool,
}

impl Replacement {
    /// A device, a pipe or a descriptor is written at once. The file is not buffered.
    pub fn write<E: From<io::Error>>(path: &Path, write: impl FnOnce(&mut File) -> Result<(), E>) -> Result<Self, E> {
        let mut stream = match Destination::of(path)? {
            Destination::File(target) => return Staged::write(target, write).map(Some).map(Self),
            Destination::Stream => File::options().write(true).append(path.is_file()).open(path)?,
            Destination::Descriptor(file) => file,
        };
        write(&mut stream).map(|()| Self(None))
    }

    pub fn commit(self) -> io::Result<()> {
        self.0.map_or(Ok(()), Staged::commit)
    }
}

impl Staged {
    fn write<E: From<io::Error>>(target: PathBuf, write: impl FnOnce(&mut File) -> Result<(), E>) -> Result<Self, E> {
        // Unlike a private temporary file, one made by `create_new` gets the usual permissions.
        let mut new =
            tempfile::Builder::new().prefix(".pomelo-").make_in(folder(&target), |it| File::create_new(it))?;
        let can_rename = !target.exists() || copy_metadata(&target, new.path()).unwrap_or(false);
        write(new.as_file_mut())?;
        new.as_file().sync_all()?;
        Ok(Self { new: new.into_temp_path(), target, can_rename })
    }

    fn commit(self) -> io::Result<()> {
        if !self.can_rename {
            return overwrite(&self.target, self.new);
        }
        match self.new.persist(&self.target) {
            // A file that is mounted on its own, as in a container, cannot be renamed over.
            Err(failure) if failure.error.kind() == io::ErrorKind::ResourceBusy => {
                overwrite(&self.target, failure.path)
            }
            result => Ok(result?),
        }
    }
}

/// Returns whether `new` can now take the place of `old` with nothing lost.
fn copy_metadata(old: &Path, new: &Path) -> io::Result<bool> {
    let metadata = old.metadata()?;
    std::fs::set_permissions(new, metadata.permissions())?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, chown};
        // An ACL is an extended attribute, and the new file may have inherited one from its folder.
        let names = |path| xattr::list(path).into_iter().flatten();
        for name in names(old).chain(names(new)) {
            match xattr::get(old, &name)? {
                value if value == xattr::get(new, &name)? => {}
                Some(value) => xattr::set(new, &name, &value)?,
                None => xattr::remove(new, &name)?,
            }
        }
        chown(new, Some(metadata.uid()), Some(metadata.gid()))?;
        Ok(metadata.nlink() == 1)
    }
    #[cfg(not(unix))]
    Ok(true)
}

/// Copies `new` into `target`. What lies past the old end goes first, so that a full disk changes nothing.
fn overwrite(target: &Path, new: TempPath) -> io::Result<()> {
    let (source, file) = (File::open(&new)?, File::options().write(true).open(target)?);
    let (old_length, length) = (file.metadata()?.len(), source.metadata()?.len());
    let copy = |start, end: u64| {
        [&source, &file].into_iter().try_for_each(|mut file| file.seek(SeekFrom::Start(start)).map(drop))?;
        io::copy(&mut (&source).take(end.saturating_sub(start)), &mut &file)?;
        file.sync_all()
    };
    copy(old_length, length).inspect_err(|_| _ = file.set_len(old_length))?;
    file.set_len(length).and_then(|()| copy(0, old_length)).or_else(|error| {
        Err(io::Error::new(error.kind(), format!("{error}. The new contents are in {}", new.keep()?.display())))
    })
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
    match Destination::of(path)? {
        Destination::File(target) => tempfile::tempfile_in(folder(&target)),
        Destination::Stream | Destination::Descriptor(_) => tempfile::tempfile(),
    }
}
