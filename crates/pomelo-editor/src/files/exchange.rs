//! Taking in a group from another scene, and sending out the shader.

use egui_phosphor::regular as icon;
use pomelo_scene::{Edit, Name, Scene};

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

    /// The WGSL for the scene from the present view, or else a message.
    pub(crate) fn shader_text(&mut self) -> Option<String> {
        let session = &self.session;
        let shader =
            session.problem.clone().map_or_else(|| pomelo_codegen::wgsl(&session.program, &session.setup()), Err);
        shader.map(|shader| shader.text).map_err(|problem| self.tell("There is no shader for this scene", problem)).ok()
    }
}
