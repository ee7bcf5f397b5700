//! Taking in groups, drawings and text from other files, and sending out the shader.

use std::io::Read;
use std::path::Path;

use egui_phosphor::regular as icon;
use pomelo_nodes::Value;
use pomelo_scene::{Edit, Name, Node, Pin, Scene};

use super::SCENES;
use crate::Editor;
use crate::dialogs::{Choice, PathQuery, Picker};

impl Editor {
    pub(crate) fn import(&mut self) {
        self.ask_for_path(PathQuery { title: "Import a group", filter: SCENES, is_saving: false }, |editor, path| {
            let scene = match Scene::load(&path) {
                Ok(scene) => scene,
                Err(error) => return editor.tell("The scene cannot be imported", error),
            };
            editor.fonts.cover(&scene.to_ron());
            let (scene, whole) = scene.with_top_as_group(&path.file_stem().unwrap_or_default().to_string_lossy());
            let choice = |group: &Name| {
                let (detail, scene, name) =
                    (if *group == whole { "The whole scene" } else { "" }, scene.clone(), group.clone());
                let import = move |editor: &mut Editor| {
                    let at = editor.session.diagram.free_place(editor.canvas.spot(&editor.context));
                    editor.session.edit(Edit::Import(Box::new(scene), name, at));
                };
                Choice { detail: detail.into(), ..Choice::new(icon::PACKAGE, &**group, import) }
            };
            match scene.groups.len() {
                1 => (choice(&whole).run)(editor),
                _ => editor.dialogs.open(Picker::new("Which group?", scene.groups.keys().map(choice).collect(), None)),
            }
        });
    }

    fn read_text(&mut self, path: &Path) -> Option<String> {
        const MOST_MIB: u64 = 4;
        let mut text = String::new();
        let problem =
            match std::fs::File::open(path).and_then(|file| file.take(MOST_MIB << 20).read_to_string(&mut text)) {
                Ok(length) if (length as u64) < MOST_MIB << 20 => {
                    return Some(text.trim_start_matches('\u{feff}').replace("\r\n", "\n"));
                }
                Ok(_) => format!("it must be under {MOST_MIB} MiB"),
                Err(error) => error.to_string(),
            };
        self.tell("The file cannot be read", format!("{}: {problem}", path.display()));
        None
    }

    /// Fills a text input from a file. The text is stored in the scene.
    pub(crate) fn load_text(&mut self, pin: Pin) {
        let query = PathQuery {
            title: "Load text",
            filter: ("Drawings, code and text", &["svg", "wgsl", "txt"]),
            is_saving: false,
        };
        self.ask_for_path(query, move |editor, path| {
            if let Some(text) = editor.read_text(&path) {
                editor.session.set_text(pin, text);
            }
        });
    }

    pub(super) fn add_drawing(&mut self, path: &Path) {
        let Some(text) = self.read_text(path) else { return };
        let (name, at) = (
            path.file_stem().unwrap_or_default().to_string_lossy(),
            self.session.diagram.free_place(self.canvas.spot(&self.context)),
        );
        self.fonts.cover(&name);
        let node = Node { at: Some(at), ..Node::new("svg").with_value("source", Value::Text(text.into())) };
        self.session.edit(Edit::Add(name.into(), node));
    }

    /// The WGSL for the scene from the present view, or else a message.
    pub(crate) fn shader_text(&mut self) -> Option<String> {
        let session = &self.session;
        let shader =
            session.problem.clone().map_or_else(|| pomelo_codegen::wgsl(&session.program, &session.setup()), Err);
        shader.map(|shader| shader.text).map_err(|problem| self.tell("There is no shader for this scene", problem)).ok()
    }
}
