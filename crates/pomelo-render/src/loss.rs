//! Noticing that a device has been lost, as it is by a driver's reset, an unplugged GPU or a lack of memory.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Once, OnceLock};

static IS_ANY_LOST: AtomicBool = AtomicBool::new(false);

/// The reason, once there is one.
#[derive(Clone, Debug, Default)]
pub struct Loss(Arc<OnceLock<String>>);

impl Loss {
    /// An error that no scope catches counts too, since it leaves resources that nothing will make again.
    pub fn watch(device: &wgpu::Device, on_loss: impl Fn() + Send + Sync + 'static) -> Self {
        silence_panics();
        let loss = Self::default();
        let first = loss.0.clone();
        let record = Arc::new(move |reason: String| {
            IS_ANY_LOST.store(true, Ordering::Relaxed);
            if first.set(reason.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ")).is_ok() {
                on_loss();
            }
        });
        let record_error = record.clone();
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| record_error(error.to_string())));
        device.set_device_lost_callback(move |kind, message| match kind {
            wgpu::DeviceLostReason::Destroyed => record("device destroyed".into()),
            wgpu::DeviceLostReason::Unknown => record(message),
        });
        loss
    }

    pub fn reason(&self) -> Option<&str> {
        self.0.get().map(String::as_str)
    }
}

/// wgpu and egui-wgpu panic where they have no way to return a loss. Those panics are caught, and reported as errors.
fn silence_panics() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            let is_wgpu = panic.location().is_some_and(|location| location.file().contains("wgpu"));
            if !(is_wgpu && IS_ANY_LOST.load(Ordering::Relaxed)) {
                print(panic);
            }
        }));
    });
}
