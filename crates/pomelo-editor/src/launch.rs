//! Opening the window, and another if its GPU is lost.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use pomelo_render::RenderError;
use pomelo_scene::{FileError, SceneFile};

use crate::{Editor, Host};

const APP_ID: &str = "pomelo";
pub(crate) const ICON: &[u8] = include_bytes!("../../../assets/icon.png");

/// A driver takes some seconds to reset, so each attempt at a new window waits this much longer than the last.
const BACKOFF: Duration = Duration::from_millis(250);
const MOST_ATTEMPTS: u32 = 10;
/// A window that lasts this long has worked, and the count of attempts starts again.
const LASTING: Duration = Duration::from_secs(10);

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
    #[error(
        "the GPU was lost, and did not come back. Start Pomelo again, and it will offer any work that was not saved"
    )]
    GpuLost,
    #[error("the window could not be opened: {0}")]
    Window(String),
}

/// Opens the editor on a scene, or else on the welcome example, and returns when it is closed.
pub fn run(scene: Option<PathBuf>) -> Result<(), LaunchError> {
    let (mut file, mut editor) = (scene.as_deref().map(SceneFile::load).transpose()?, None);
    let mut attempts = 0;
    while attempts <= MOST_ATTEMPTS {
        std::thread::sleep(BACKOFF * attempts);
        let opened = Instant::now();
        // egui-wgpu panics if it is the first to meet a loss.
        let closed = catch_unwind(AssertUnwindSafe(|| run_window(&mut editor, file.take())));
        if !editor.as_mut().is_some_and(Editor::release_lost_gpu) {
            return closed.unwrap_or_else(|panic| resume_unwind(panic));
        }
        attempts = if opened.elapsed() < LASTING { attempts + 1 } else { 0 };
    }
    Err(LaunchError::GpuLost)
}

/// Shows `editor` until the window closes. The first window makes it, from `file`.
fn run_window(editor: &mut Option<Editor>, file: Option<SceneFile>) -> Result<(), LaunchError> {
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
    let host = Host {
        recovery_folder: eframe::storage_dir(APP_ID).map(|folder| folder.join("recovery")),
        has_native_dialogs: true,
    };
    let context = editor.as_ref().map(|editor| editor.context.clone());
    let create: eframe::AppCreator = Box::new(move |creation| {
        let editor = match editor {
            Some(editor) => editor.move_to_window(creation).map(|()| editor)?,
            none => none.insert(Editor::new(creation, host, file)?),
        };
        Ok(Box::new(Borrowed(editor)))
    });
    match eframe::run_native_ext(APP_ID, options, context, create) {
        Ok(()) => Ok(()),
        Err(eframe::Error::WinitEventLoop(_)) => Err(LaunchError::NoDisplay),
        Err(eframe::Error::Wgpu(_)) => Err(RenderError::NoGpu.into()),
        Err(other) => Err(LaunchError::Window(other.to_string())),
    }
}

/// eframe drops its app with the window.
struct Borrowed<'a>(&'a mut Editor);

impl eframe::App for Borrowed<'_> {
    fn logic(&mut self, context: &egui::Context, frame: &mut eframe::Frame) {
        self.0.logic(context, frame);
    }

    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        self.0.ui(ui, frame);
    }

    fn raw_input_hook(&mut self, context: &egui::Context, input: &mut egui::RawInput) {
        self.0.raw_input_hook(context, input);
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        self.0.save(storage);
    }
}
