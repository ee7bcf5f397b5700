//! An MP4, which ffmpeg encodes from raw frames.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use pomelo_scene::scratch_for;

use super::{Animation, Frames, OutputError};

const NO_FFMPEG: &str = "an MP4 needs ffmpeg on the PATH (on Debian and Ubuntu: `sudo apt install ffmpeg`). A GIF and PNG \
                         frames need nothing";

/// The form that browsers and phones play, with its colours labelled so that they are not shifted.
const ENCODING: &str = "-vf scale=out_color_matrix=bt709 -pix_fmt yuv420p -colorspace bt709 -color_primaries bt709 \
                        -color_trc iec61966-2-1 -crf 17 -movflags +faststart video.mp4";

pub fn make(frames: &mut Frames, animation: &Animation, path: &Path) -> Result<File, OutputError> {
    let (mut made, size) = (scratch_for(path)?, frames.output.shot.size);
    Command::new("ffmpeg").arg("-version").output().map_err(|_| OutputError::Refused(NO_FFMPEG.into()))?;
    let mut pictures = animation.numbers().map(|number| frames.draw(number)).peekable();
    // ffmpeg needs a file with a name. That is made after the first frame, whose compiling cannot be cancelled.
    pictures.peek();
    let folder = tempfile::Builder::new().prefix("pomelo-").tempdir()?;
    let input = format!("-v error -f rawvideo -pix_fmt rgba -s {}x{} -r {} -i -", size.x, size.y, animation.fps);
    let (log, mut ffmpeg) = (folder.path().join("log"), Command::new("ffmpeg"));
    ffmpeg.args(input.split(' ').chain(ENCODING.split(' '))).current_dir(&folder);
    let mut ffmpeg = ffmpeg.stdin(Stdio::piped()).stderr(File::create(&log)?).spawn()?;
    let mut pipe = ffmpeg.stdin.take().expect("it is piped");
    let sent = pictures.try_for_each(|picture| Ok(pipe.write_all(&picture?)?));
    drop(pipe);
    if let Err(error @ OutputError::Render(_)) = sent {
        _ = ffmpeg.kill().and_then(|()| ffmpeg.wait());
        return Err(error);
    }
    let status = ffmpeg.wait()?;
    // A terminal's Ctrl-C stops ffmpeg too, which is no failure of its own.
    frames.confirm()?;
    if !status.success() {
        let log = std::fs::read_to_string(log)?;
        return Err(io::Error::other(format!("ffmpeg failed ({status}) {log}").trim()).into());
    }
    sent?;
    io::copy(&mut File::open(folder.path().join("video.mp4"))?, &mut made)?;
    Ok(made)
}
