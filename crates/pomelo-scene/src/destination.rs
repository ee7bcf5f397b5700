//! What an output's path leads to, once links are followed.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

pub(crate) enum Destination {
    /// A regular file, which need not exist yet.
    File(PathBuf),
    /// A device, a pipe or another process's descriptor.
    Stream,
    /// A copy of one of this process's descriptors, such as `/dev/stdout`. It shares the shell's place in the file.
    #[cfg_attr(not(unix), expect(dead_code))]
    Descriptor(File),
}

impl Destination {
    pub fn of(path: &Path) -> io::Result<Self> {
        let old = match fs::metadata(path) {
            Ok(old) if old.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            old => old.ok(),
        };
        // A link may lead to nothing yet. `metadata` has refused a loop of them.
        let mut target = std::path::absolute(path)?;
        loop {
            #[cfg(unix)]
            if let Some(descriptor) = Self::of_descriptor(&target)? {
                return Ok(descriptor);
            }
            let Ok(next) = fs::read_link(&target) else { break };
            target = folder(&target).join(next);
        }
        match old {
            Some(old) if !old.is_file() => return Ok(Self::Stream),
            // Opening refuses a read-only file, which renaming would replace.
            Some(_) => _ = File::options().write(true).open(path)?,
            None => _ = fs::metadata(folder(&target))?,
        }
        Ok(Self::File(target))
    }

    #[cfg(unix)]
    fn of_descriptor(path: &Path) -> io::Result<Option<Self>> {
        let list = folder(path).canonicalize()?;
        let number = path.file_name().and_then(|name| name.to_str()?.parse().ok());
        let is_listed = list == Path::new("/dev/fd") || list.starts_with("/proc") && list.ends_with("fd");
        let Some(number) = number.filter(|_| is_listed) else { return Ok(None) };
        fs::metadata(path)?;
        if fs::canonicalize("/proc/self").is_ok_and(|own| !list.starts_with(own)) {
            return Ok(Some(Self::Stream));
        }
        // SAFETY: `metadata` has found it open, and it is borrowed only to be duplicated.
        let descriptor = unsafe { std::os::fd::BorrowedFd::borrow_raw(number) };
        Ok(Some(Self::Descriptor(descriptor.try_clone_to_owned()?.into())))
    }
}

pub(crate) fn folder(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// Whether it is a device, a pipe or a descriptor, which is written to and never replaced.
pub fn is_stream(path: &Path) -> bool {
    matches!(Destination::of(path), Ok(Destination::Stream | Destination::Descriptor(_)))
}

/// What all the names of an existing file have in common.
fn identity(path: &Path) -> Option<impl Eq + std::hash::Hash + use<>> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        path.metadata().ok().map(|file| (file.dev(), file.ino()))
    }
    // Elsewhere a file is always replaced by renaming, which leaves its other hard links alone.
    #[cfg(not(unix))]
    path.canonicalize().ok()
}

pub fn is_same_file(a: &Path, b: &Path) -> bool {
    identity(a).is_some_and(|a| Some(a) == identity(b))
}

/// Refuses outputs that would overwrite the scene that they are made from, or one another.
pub fn check_outputs(paths: impl IntoIterator<Item = PathBuf>, scene: Option<&Path>) -> Result<(), String> {
    let scene = scene.and_then(identity).map(|file| (file, "the scene itself".to_owned()));
    let mut taken = FxHashMap::from_iter(scene);
    for path in paths.into_iter().filter(|path| path.is_file()) {
        let description = format!("the same file as {}", path.display());
        if let Some(other) = identity(&path).and_then(|file| taken.insert(file, description)) {
            return Err(format!("cannot write {}: it is {other}", path.display()));
        }
    }
    Ok(())
}
