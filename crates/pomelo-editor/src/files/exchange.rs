//! Taking in groups, drawings and text from other files, and sending out the shader.

use std::io::Read;
use std::path::Path;

use egui_phosphor::regular as icon;
use pomelo_nodes::Value;
use pomelo_scene::{Edit, FileError, Name, Node, Pin, Problem, Scene};

use super::SCENES;
use crate::Editor;
use crate::dialogs::{Choice, PathQuery, Picker};

impl Editor {
    pub(crate) fn import(&mut self) {
        self.ask_for_path(PathQuery { title: "Import a group", filter: SCENES, is_saving: false }, |editor, path| {
            let read = move || {
                Scene::load(&path)
                    .map(|scene| scene.with_top_as_group(&path.file_stem().unwrap_or_default().to_string_lossy()))
            };
            editor.wait_for("Importing…", read, |editor, loaded| match loaded {
                Ok((scene, whole)) => editor.import_from(scene, &whole),
                Err(error) => editor.tell("The scene cannot be imported", error),
            });
        });
    }

    /// Asks which group, unless there is only the one that the `whole` scene has become.
    fn import_from(&mut self, scene: Scene, whole: &Name) {
        self.fonts.cover_scene(&scene);
        let choice = |group: &Name| {
            let (detail, scene, name) =
                (if group == whole { "The whole scene" } else { "" }, scene.clone(), group.clone());
            let import = move |editor: &mut Editor| {
                let at = editor.free_spot();
                editor.edit_many(scene.node_count(), move |session| {
                    session.edit(Edit::Import(Box::new(scene), name, at))
                });
            };
            Choice { detail: detail.into(), ..Choice::new(icon::PACKAGE, &**group, import) }
        };
        match scene.groups.len() {
            1 => (choice(whole).run)(self),
            _ => self.dialogs.open(Picker::new("Which group?", scene.groups.keys().map(choice).collect(), None)),
        }
    }

    fn read_text(&mut self, path: &Path) -> Option<String> {
        const MOST_MIB: u64 = 4;
        let mut bytes = Vec::new();
        let text = match std::fs::File::open(path).and_then(|file| file.take(MOST_MIB << 20).read_to_end(&mut bytes)) {
            Ok(length) if (length as u64) < MOST_MIB << 20 => pomelo_scene::decode(&bytes),
            Ok(_) => Err(Problem::new(format!("it must be under {MOST_MIB} MiB"))),
            Err(error) => Err(Problem::new(error.to_string())),
        };
        let refused = |problem| FileError { path: path.into(), problems: vec![problem] };
        text.map_err(|problem| self.tell("The file cannot be read", refused(problem))).ok()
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
                editor.fonts.cover(&text);
                editor.session.set_text(pin, text);
            }
        });
    }

    pub(super) fn add_drawing(&mut self, path: &Path) {
        let Some(text) = self.read_text(path) else { return };
        let (name, at) = (path.file_stem().unwrap_or_default().to_string_lossy(), self.free_spot());
        self.fonts.cover(&name);
        let node = Node { at: Some(at), ..Node::new("svg").with_value("source", Value::Text(text.into())) };
        self.session.edit(Edit::Add(name.into(), node));
    }

    /// The WGSL for the scene from the present view.
    pub(crate) fn copy_shader(&mut self) {
        self.session.catch_up();
        let (problem, program, setup) =
            (self.session.problem.clone(), self.session.program.clone(), self.session.setup());
        let write = move || problem.map_or_else(|| pomelo_codegen::wgsl(&program, &setup), Err);
        self.wait_for("Copying…", write, |editor, shader| match shader {
            Ok(shader) => {
                editor.context.copy_text(shader.text);
                editor.session.say("Copied the shader");
            }
            Err(problem) => editor.tell("There is no shader for this scene", problem),
        });
    }
}
