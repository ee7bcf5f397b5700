//! An animation as a numbered file for each frame.

use std::fs::File;
use std::io::{self, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use pomelo_scene::Replacement;

use super::{Animation, Frames, OutputError, pictures, writing};

/// `path` with the number in place of the last run of `#` in its name, or else before its extension.
pub fn numbered(path: &Path, number: u32) -> PathBuf {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let stem = match stem.rsplit_once('#') {
        Some((start, end)) => {
            let before = start.trim_end_matches('#');
            format!("{before}{number:0digits$}{end}", digits = start.len() - before.len() + 1)
        }
        None => format!("{stem}-{number:04}"),
    };
    path.with_file_name(stem).with_added_extension(path.extension().unwrap_or_default())
}

/// The frames that will replace a file, end to end in one nameless file.
struct Waiting {
    file: File,
    starts: Vec<(PathBuf, u64)>,
}

impl Waiting {
    fn push(&mut self, mut made: File, path: &Path) -> io::Result<()> {
        self.starts.push((path.into(), self.file.stream_position()?));
        made.rewind()?;
        io::copy(&mut made, &mut self.file).map(drop)
    }

    /// Replaces none until all lie beside their files. The last goes first, so that its space can be given back.
    fn deliver(mut self, frames: &mut Frames) -> Result<(), OutputError> {
        let mut ready = Vec::new();
        for (path, start) in self.starts.iter().rev() {
            let replacement = Replacement::write(path, |file| {
                self.file.seek(SeekFrom::Start(*start))?;
                io::copy(&mut self.file, file)?;
                self.file.set_len(*start)?;
                frames.confirm()
            });
            ready.push((path, writing(path, || replacement)?));
        }
        ready.into_iter().try_for_each(|(path, replacement)| writing(path, || Ok(replacement.commit()?)))
    }
}

/// A new frame appears as soon as it is drawn. Those that replace a file wait until all are drawn.
pub fn write(frames: &mut Frames, animation: &Animation, pattern: &Path) -> Result<(), OutputError> {
    let mut waiting = writing(pattern, || {
        if pomelo_scene::is_stream(pattern) {
            return Err(io::Error::other("numbered frames need a file each").into());
        }
        std::fs::create_dir_all(pattern.parent().unwrap_or(Path::new("")))?;
        let file = pomelo_scene::scratch_for(&numbered(pattern, *animation.numbers().start()))?;
        Ok(Waiting { file, starts: Vec::new() })
    })?;
    for number in animation.numbers() {
        let path = numbered(pattern, number);
        writing(&path, || {
            let made = pictures::make(frames, number, &path)?;
            if path.exists() { Ok(waiting.push(made, &path)?) } else { frames.deliver(made, &path) }
        })?;
    }
    waiting.deliver(frames)
}
