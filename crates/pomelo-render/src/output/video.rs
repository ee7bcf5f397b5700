//! An MP4, which ffmpeg encodes from raw frames.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use pomelo_scene::write_atomically;

use super::{Animation, Frames, OutputError};

const NO_FFMPEG: &str = "an MP4 needs ffmpeg on the PATH (on Debian and Ubuntu: `sudo apt install ffmpeg`). A GIF and PNG \
                         frames need nothing";

/// The form that browsers and phones play, with its colours labelled so that they are not shifted.
const ENCODING: &str = "-vf scale=out_color_matrix=bt709 -pix_fmt yuv420p -colorspace bt709 -color_primaries bt709 \
                        -color_trc iec61966-2-1 -crf 17 -movflags +faststart video.mp4";

pub fn write(frames: &mut Frames, animation: &Animation, path: &Path) -> Result<(), OutputError> {
    write_atomically(path, |file| {
        let (folder, size) = (tempfile::tempdir()?, frames.output.shot.size);
        let input = format!("-v error -f rawvideo -pix_fmt rgba -s {}x{} -r {} -i -", size.x, size.y, animation.fps);
        let (log, mut ffmpeg) = (folder.path().join("log"), Command::new("ffmpeg"));
        ffmpeg.args(input.split(' ').chain(ENCODING.split(' '))).current_dir(&folder);
        let started = ffmpeg.stdin(Stdio::piped()).stderr(File::create(&log)?).spawn();
        let mut ffmpeg = started.map_err(|_| OutputError::Refused(NO_FFMPEG.into()))?;
        let mut pipe = ffmpeg.stdin.take().expect("it is piped");
        let sent = animation.numbers().try_for_each(|number| Ok(pipe.write_all(&frames.draw(number)?)?));
        drop(pipe);
        if let Err(OutputError::Render(_)) = sent {
            _ = ffmpeg.kill().and_then(|()| ffmpeg.wait());
            return sent;
        }
        let status = ffmpeg.wait()?;
        frames.confirm()?;
        if !status.success() {
            return Err(io::Error::other(format!("ffmpeg failed: {}", std::fs::read_to_string(log)?.trim())).into());
        }
        sent?;
        Ok(io::copy(&mut File::open(folder.path().join("video.mp4"))?, file).map(drop)?)
    })
}
