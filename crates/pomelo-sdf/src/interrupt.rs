//! Signals that would end the process before it has removed an unfinished file.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

/// How long a job has to stop by itself.
const PATIENCE: Duration = Duration::from_secs(3);

/// The signal that has come, or 0.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// From now on, Ctrl-C and `kill` ask the job to stop, so that it can tidy up.
pub fn defer() -> io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_usize(signal, SIGNAL.clone(), signal as usize)?;
    }
    // A driver that is compiling a shader cannot be asked.
    let watchdog = || {
        while !is_asked() {
            std::thread::sleep(PATIENCE / 20);
        }
        std::thread::sleep(PATIENCE);
        obey();
    };
    std::thread::Builder::new().spawn(watchdog).map(drop)
}

pub fn is_asked() -> bool {
    SIGNAL.load(Ordering::Relaxed) != 0
}

/// Ends the process by the signal that has come, if any. An exit status would not stop a shell's loop.
pub fn obey() {
    if is_asked() {
        _ = signal_hook::low_level::emulate_default_handler(SIGNAL.load(Ordering::Relaxed) as _);
    }
}

/// Makes a write past `ulimit -f` fail as one to a full disk does.
pub fn survive_file_size_limit() -> io::Result<()> {
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::<std::sync::atomic::AtomicBool>::default())?;
    Ok(())
}
