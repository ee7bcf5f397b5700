//! Taking in groups, drawings and text from other files, and sending out the shader.

use std::io::Read;
use std::path::{Path, PathBuf};

use egui_phosphor::regular as icon;
use encoding_rs::{Encoding, UTF_8};
use pomelo_nodes::Value;
use pomelo_scene::{Edit, FileError, Name, Node, Pin, Problem, Scene, decode};

use super::SCENES;
use crate::Editor;
use crate::dialogs::{Choice, PathQuery, Picker};

fn read_bytes(path: &Path) -> Result<Vec<u8>, Problem> {
    const MOST_MIB: u64 = 4;
    let mut bytes = Vec::new();
    match std::fs::File::open(path).and_then(|file| file.take(MOST_MIB << 20).read_to_end(&mut bytes)) {
        Ok(length) if (length as u64) < MOST_MIB << 20 => Ok(bytes),
        Ok(_) => Err(Problem::new(format!("it must be under {MOST_MIB} MiB"))),
        Err(error) => Err(Problem::new(error.to_string())),
    }
}

/// The one that an XML declaration names. A file in which that reads as ASCII is not UTF-16, whatever it says.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let declaration = str::from_utf8(bytes.strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?).ok()?;
    let label = declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1)?;
    Encoding::for_label(label.as_bytes()).map(Encoding::output_encoding)
}

/// The text of an SVG file, if it can be outlined.
fn drawing(bytes: &[u8]) -> Result<String, Problem> {
    let text = match declared_encoding(bytes).filter(|&encoding| encoding != UTF_8) {
        Some(encoding) => {
            let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
            let wrong = || Problem::new(format!("it is not {}, as it declares. Save it as UTF-8", encoding.name()));
            decode(text.ok_or_else(wrong)?.as_bytes())?
        }
        None => decode(bytes)?,
    };
    Node::new("svg").with_value("source", Value::Text(text.as_str().into())).check_table().map_err(Problem::new)?;
    Ok(text)
}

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

    /// Hands over a file's text, or says why it cannot be used.
    fn with_text(&mut self, path: PathBuf, is_drawing: bool, then: impl FnOnce(&mut Editor, String) + 'static) {
        let read = move || {
            let text = read_bytes(&path).and_then(|bytes| if is_drawing { drawing(&bytes) } else { decode(&bytes) });
            text.map_err(|problem| FileError { path, problems: vec![problem] })
        };
        self.wait_for("Reading…", read, move |editor, text| match text {
            Ok(text) => then(editor, text),
            Err(error) if is_drawing => editor.tell("The drawing cannot be used", error),
            Err(error) => editor.tell("The file cannot be read", error),
        });
    }

    /// Fills a text input from a file. The text is stored in the scene.
    pub(crate) fn load_text(&mut self, pin: Pin) {
        let query = PathQuery {
            title: "Load text",
            filter: ("Drawings, code and text", &["svg", "wgsl", "txt"]),
            is_saving: false,
        };
        let node = self.session.graph().get(&pin.node);
        let is_drawing = node.is_some_and(|node| &*node.kind == "svg");
        self.ask_for_path(query, move |editor, path| {
            editor.with_text(path, is_drawing, |editor, text| {
                editor.fonts.cover(&text);
                editor.session.set_text(pin, text);
            });
        });
    }

    pub(super) fn add_drawing(&mut self, path: &Path) {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        self.with_text(path.into(), true, move |editor, text| {
            editor.fonts.cover(&name);
            let at = Some(editor.free_spot());
            let node = Node { at, ..Node::new("svg").with_value("source", Value::Text(text.into())) };
            editor.session.edit(Edit::Add(name.as_str().into(), node));
        });
    }

    /// Says so if these files are the open scene or one another, through links.
    pub(crate) fn can_export_to(&mut self, paths: impl IntoIterator<Item = PathBuf>) -> bool {
        let checked = pomelo_scene::check_outputs(paths, self.session.path.as_deref());
        checked.map_err(|refusal| self.tell("Nothing was exported", crate::widgets::sentence(&refusal))).is_ok()
    }

    pub(crate) fn ask_for_export_path(
        &mut self,
        title: &'static str,
        filter: (&'static str, &'static [&'static str]),
        then: impl FnOnce(&mut Editor, PathBuf) + 'static,
    ) {
        self.ask_for_path(PathQuery { title, filter, is_saving: true }, |editor, path| {
            if editor.can_export_to([path.clone()]) {
                then(editor, path);
            }
        });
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
