//! Opening the window.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use pomelo_render::RenderError;
use pomelo_scene::{FileError, SceneFile};

use crate::{Editor, Host};

const APP_ID: &str = "pomelo";
pub(crate) const ICON: &[u8] = include_bytes!("../../../assets/icon.png");

#[derive(Debug, thiserror::Error)]
pub enum LaunchError {
    #[error(transparent)]
    Scene(#[from] FileError),
    #[error(
        "the editor needs a display, and none could be opened. Start it from a desktop, or use a command that needs no \
         window, such as `pomelo render SCENE -o picture.png`. `pomelo --help` lists them"
    )]
    NoDisplay,
    #[error(transparent)]
    Gpu(#[from] RenderError),
    #[error("the connection to the GPU was lost. Start Pomelo again, and it will offer any work that was not saved")]
    GpuLost,
    #[error("the window could not be opened: {0}")]
    Window(String),
}

/// Opens the editor on a scene, or else on the welcome example, and returns when it is closed.
pub fn run(scene: Option<PathBuf>) -> Result<(), LaunchError> {
    let file = scene.as_deref().map(SceneFile::load).transpose()?;
    let viewport = egui::ViewportBuilder::default()
        .with_app_id(APP_ID)
        .with_icon(eframe::icon_data::from_png_bytes(ICON).unwrap_or_default())
        .with_inner_size([1520.0, 940.0])
        .with_min_inner_size([860.0, 540.0]);
    let mut options = eframe::NativeOptions { viewport, ..Default::default() };
    if let eframe::egui_wgpu::WgpuSetup::CreateNew(setup) = &mut options.wgpu_options.wgpu_setup {
        // OpenGL may lack the compute shaders that trace the picture.
        setup.instance_descriptor.backends = wgpu::Backends::from_env().unwrap_or(wgpu::Backends::PRIMARY);
        setup.instance_descriptor.flags = wgpu::InstanceFlags::empty().with_env();
    }
    let is_gpu_lost = Arc::new(AtomicBool::new(false));
    let host = Host {
        recovery_folder: eframe::storage_dir(APP_ID).map(|folder| folder.join("recovery")),
        has_native_dialogs: true,
        is_gpu_lost: is_gpu_lost.clone(),
    };
    let result =
        eframe::run_native(APP_ID, options, Box::new(|context| Ok(Box::new(Editor::new(context, host, file)?))));
    match result {
        _ if is_gpu_lost.load(Ordering::Relaxed) => Err(LaunchError::GpuLost),
        Ok(()) => Ok(()),
        Err(eframe::Error::WinitEventLoop(_)) => Err(LaunchError::NoDisplay),
        Err(eframe::Error::Wgpu(_)) => Err(RenderError::NoGpu.into()),
        Err(other) => Err(LaunchError::Window(other.to_string())),
    }
}
