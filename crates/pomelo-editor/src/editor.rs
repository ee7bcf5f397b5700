//! The whole editor, and the order of one frame.

use std::path::PathBuf;

use egui::{Context, Pos2, Rect, Ui};
use pomelo_render::RenderError;
use pomelo_scene::SceneFile;

use crate::canvas::Canvas;
use crate::dialogs::{Dialogs, ShaderChoice};
use crate::files::{self, Files};
use crate::fonts::Fonts;
use crate::inspector::Inspector;
use crate::mesh_panel::MeshPanel;
use crate::outliner::Outliner;
use crate::pacing::Pacing;
use crate::picture_panel::PicturePanel;
use crate::requests::Requests;
use crate::shader_panel::ShaderPanel;
use crate::text_panel::TextPanel;
use crate::textures::TextureCopies;
use crate::upkeep::Upkeep;
use crate::viewport::Viewport;
use crate::{Session, commands, theme};

/// What the editor may use of the system around it.
#[derive(Clone, Debug, Default)]
pub struct Host {
    /// Where unsaved work is kept against a crash.
    pub recovery_folder: Option<PathBuf>,
    /// Without them, paths are typed.
    pub has_native_dialogs: bool,
}

pub struct Editor {
    pub(crate) context: Context,
    pub(crate) session: Session,
    pub(crate) canvas: Canvas,
    pub(crate) viewport: Viewport,
    pub(crate) inspector: Inspector,
    pub(crate) outliner: Outliner,
    pub(crate) shader: ShaderPanel,
    pub(crate) text: TextPanel,
    pub(crate) mesh: MeshPanel,
    pub(crate) pictures: PicturePanel,
    pub(crate) shader_choice: ShaderChoice,
    pub(crate) dialogs: Dialogs,
    pub(crate) files: Files,
    pub(crate) fonts: Fonts,
    pub(crate) logo: egui::TextureHandle,
    pub(crate) window_title: String,
    /// Whether a text field had the focus when the last frame ended. Escape takes it before this one starts.
    pub(crate) was_typing: bool,
    pub(crate) pacing: Pacing,
    upkeep: Upkeep,
}

impl Editor {
    pub fn new(creation: &eframe::CreationContext, host: Host, file: Option<SceneFile>) -> Result<Self, RenderError> {
        let (context, graphics) = (&creation.egui_ctx, creation.wgpu_render_state.clone().ok_or(RenderError::NoGpu)?);
        theme::install(context);
        context.add_plugin(TextureCopies::default());
        // Every shortcut is a command, and so is on the shortcut sheet.
        context.options_mut(|options| (options.zoom_with_keyboard, options.quit_shortcuts) = (false, Vec::new()));
        let preferences = creation.storage.and_then(|storage| eframe::get_value(storage, eframe::APP_KEY));
        let mut editor = Self {
            context: context.clone(),
            session: Session::new(preferences.unwrap_or_default()),
            canvas: Canvas::default(),
            viewport: Viewport::new(graphics, context)?,
            inspector: Inspector::default(),
            outliner: Outliner::default(),
            shader: ShaderPanel::default(),
            text: TextPanel::default(),
            mesh: MeshPanel::default(),
            pictures: PicturePanel::default(),
            shader_choice: ShaderChoice::default(),
            dialogs: Dialogs::new(host.has_native_dialogs),
            files: Files::new(context, host.recovery_folder),
            fonts: Fonts::install(context),
            logo: crate::shell::logo(context),
            window_title: String::new(),
            was_typing: false,
            pacing: Pacing::default(),
            upkeep: Upkeep::install(context),
        };
        for path in &editor.session.preferences.recent {
            editor.fonts.cover(&path.to_string_lossy());
        }
        editor.show(file.map_or_else(|| files::example("welcome"), files::session_of));
        editor.offer_recovery();
        Ok(editor)
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Room for a new node, at or below the pointer.
    pub(crate) fn free_spot(&self) -> glam::Vec2 {
        self.session.diagram.free_place(self.canvas.spot(&self.context))
    }

    /// Where a node is on the screen.
    pub fn node_rect(&self, node: &str) -> Option<Rect> {
        Some(self.canvas.screen_from_canvas() * self.session.diagram.card(node)?)
    }

    /// Where the pin of a node's input is on the screen. For a list of operands, the pin that adds one.
    pub fn inlet(&self, node: &str, input: &str) -> Option<Pos2> {
        let (diagram, node) = (&self.session.diagram, self.session.diagram.analysis.index_of(node)?);
        Some(self.canvas.screen_from_canvas() * diagram.inlet(node, diagram.node(node).kind.input_index(input)?, None))
    }

    pub fn outlet(&self, node: &str, output: &str) -> Option<Pos2> {
        let (diagram, node) = (&self.session.diagram, self.session.diagram.analysis.index_of(node)?);
        Some(self.canvas.screen_from_canvas() * diagram.outlet(node, diagram.node(node).kind.output_index(output)?))
    }

    /// Whether the picture and the shader text have yet to catch up with the scene.
    pub fn is_busy(&self) -> bool {
        self.session.is_behind()
            || self.viewport.is_busy()
            || self.session.thumbnails.is_busy()
            || self.shader.is_busy()
            || self.pictures.is_busy()
            || self.fonts.is_busy()
    }

    /// Whether it takes no input until some work is done, such as reading a file.
    pub fn is_waiting(&self) -> bool {
        self.dialogs.is_waiting()
    }

    /// How many shaders the viewport has compiled.
    pub fn compile_count(&self) -> usize {
        self.viewport.compile_count()
    }
}

impl eframe::App for Editor {
    fn logic(&mut self, _: &Context, _: &mut eframe::Frame) {
        match self.is_gpu_lost() {
            true => self.context.send_viewport_cmd(egui::ViewportCommand::Close),
            false => self.hold_close_request(),
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.session.take_lowered();
        self.answer_close_request();
        // A press may pick a shape, or start a drag from the values that the gizmo has.
        if ui.input(|input| {
            input.pointer.primary_pressed()
                && input.pointer.latest_pos().is_some_and(|at| self.viewport.rect.contains(at))
        }) {
            self.session.catch_up();
        }
        // Shortcuts are read first and run last, so that Save includes the value that was being typed.
        let shortcuts = commands::take_shortcuts(self);
        let mut requests = Requests::default();
        self.show_panels(ui, &mut requests);
        self.dialogs.show(ui, &self.session, &mut requests);
        requests.carry_out(self);
        shortcuts.carry_out(self);
        if self.was_typing || !self.context.input(|input| input.pointer.any_down()) {
            self.session.end_step();
        }
        if !self.was_typing {
            self.upkeep.sweep(&self.context);
        }
        self.was_typing = self.context.text_edit_focused();
        self.tend_files();
        self.session.start_lowering(&self.context);
        crate::thumbnails::tend(&self.context, &mut self.session);
        self.fonts.tend(&self.context);
        if self.is_gpu_lost() {
            // egui-wgpu panics if it has anything to draw on a lost device.
            self.context.graphics_mut(|layers| *layers = Default::default());
        }
    }

    fn raw_input_hook(&mut self, context: &Context, input: &mut egui::RawInput) {
        self.pacing.admit(context, &mut input.events, self.dialogs.is_waiting());
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        eframe::set_value(storage, eframe::APP_KEY, &self.session.preferences);
    }
}
