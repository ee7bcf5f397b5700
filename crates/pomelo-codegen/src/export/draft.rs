//! The declarations that all targets choose from, in WGSL.

use std::fmt::Write;
use std::sync::Arc;

use pomelo_field::{Frame, Id, Program, Setup};
use pomelo_nodes::USER_CODE_PREFIX;
use pomelo_nodes::wgsl::{self, Item, Library};
use pomelo_scene::{Parameter, Problem};

use super::Target;
use super::code_nodes::CodeNodes;
use crate::names::Names;
use crate::scene::{self, Numbers};
use crate::translate::{Language, Untranslatable, translate};
use crate::{Style, literal, settings};

/// What the targets declare besides the shading.
const OWN_NAMES: &str = "p time frame Frame resolution scene is_near TABLE table_row vs_main fs_main camera_eye camera_target \
                         camera_up orbit frag_color clip_place view_from_clip local_from_view clip_from_local \
                         is_linear slid view_ray traced Traced linear_light";

/// The steps of drawing a pixel, in the order in which they are best read.
pub const SHADING: [&str; 4] = ["camera_ray", "trace", "shade", "pixel_color"];

pub struct Draft<'a> {
    pub program: &'a Program,
    pub setup: &'a Setup,
    pub frame: Frame,
    pub library: Library,
    pub names: Names,
    /// The declarations that stand first, in this order, where they are used.
    leading: Vec<String>,
    code_nodes: CodeNodes,
}

pub fn item(name: &str, text: String) -> Arc<Item> {
    Arc::new(Item { name: name.into(), text })
}

/// A parameter's value and range, for a comment.
pub fn described(parameter: &Parameter) -> String {
    format!("{}, from {} to {}", parameter.value, parameter.min, parameter.max)
}

impl<'a> Draft<'a> {
    pub fn new(program: &'a Program, setup: &'a Setup, target: Target) -> Result<Self, Problem> {
        target.check_size(program)?;
        let frame = program.at_any_time()?;
        // A library's surface fades across blends, whatever the look.
        let style = if target.is_library() { Style::Studio } else { Style::of(program, setup.render.look) };
        let mut library = style.library();
        library.add(wgsl::items(include_str!("../shading/written.wgsl")));
        if !frame.extent.has_sheets {
            library.add(wgsl::items(include_str!("../shading/no_sheets.wgsl")));
        }
        library.add(table(program, target));
        let mut leading = Vec::new();
        for (name, meaning, setting) in settings(setup, &frame.extent) {
            let comment = if meaning.is_empty() { String::new() } else { format!("// {meaning}\n") };
            library.add([item(name, format!("{comment}const {name} = {};", setting.literal()))]);
            leading.push(name.into());
        }
        let names = Names::new(&library, &OWN_NAMES.split_whitespace().collect::<Vec<_>>());
        Ok(Self { program, setup, frame, library, names, leading, code_nodes: CodeNodes::of(program) })
    }

    /// Adds declarations that stand at the very top.
    pub fn lead_with(&mut self, items: Vec<Arc<Item>>) {
        self.leading.splice(..0, items.iter().map(|item| item.name.clone()));
        self.library.add(items);
    }

    /// An identifier for each of the scene's parameters.
    pub fn parameters(&mut self, claim: fn(&mut Names, &str, &str) -> String) -> Vec<(String, &'a Parameter)> {
        let all = self.program.scene.parameters.iter();
        all.map(|(name, parameter)| (claim(&mut self.names, name, "parameter"), parameter)).collect()
    }

    /// Adds `scene`, and gives the operation behind each of its lines.
    pub fn write_scene(&mut self, time: &str, parameters: &[String], arguments: &str) -> Vec<Option<Id>> {
        let numbers = Numbers::Baked { frame: &self.frame, time, parameters, arguments };
        let code = scene::write(self.program, numbers, &mut self.names);
        let mut items = code.items;
        items.push(item("scene", code.text.trim_end().into()));
        self.library.add(items.into_iter().map(|own| self.code_nodes.renamed(own)));
        code.lines
    }

    /// Changes the text of the shading, which is all that `roots` use but the scene and its formulas.
    pub fn edit_shading(&mut self, roots: &[&str], edit: impl Fn(&str) -> String) {
        let formulas = self.library.needed_by(["scene"]);
        let shading = self.library.needed_by(roots.iter().copied()).into_iter().filter(|own| !formulas.contains(own));
        let functions = shading.filter(|own| own.keyword() == "fn");
        self.library.add(functions.map(|own| item(&own.name, edit(&own.text))).collect::<Vec<_>>());
    }

    /// The scene, the `roots`, and all that they use: settings, then materials, formulas, the scene and the shading.
    pub fn arranged(&self, roots: &[&str]) -> Vec<Arc<Item>> {
        let mut items = self.library.needed_by(["scene"].iter().chain(roots).copied());
        let scene_end = items.iter().position(|item| item.name == "scene").map_or(0, |place| place + 1);
        // Users' declarations may depend on each other in any way, so they keep their order.
        items[..scene_end].sort_by_key(|item| match item.keyword() {
            _ if item.name.starts_with(USER_CODE_PREFIX) || item.name == "TABLE" => 2,
            "struct" => 0,
            "const" => 1,
            _ => 2,
        });
        items.sort_by_cached_key(|item| self.leading.iter().position(|name| *name == item.name).unwrap_or(usize::MAX));
        items
    }

    /// `title` and the scene's own comment, as line comments.
    pub fn heading(&self, title: &str) -> String {
        let mut text = format!("// {title}\n");
        for line in self.program.scene.comment.lines() {
            _ = writeln!(text, "{}", format!("// {}", literal::comment(line)).trim_end());
        }
        text
    }

    pub fn translated(&self, items: &[Arc<Item>], language: Language, prefix: &str) -> Result<Vec<Arc<Item>>, Problem> {
        translate(items, language, prefix).map_err(|Untranslatable { item, reason }| {
            let message = format!("its code cannot be written in {}: {reason}", format!("{language:?}").to_uppercase());
            self.code_nodes.declaring(&item).map_or(Problem::new(&message), |id| self.program.problem(id, &message))
        })
    }
}

fn table(program: &Program, target: Target) -> Vec<Arc<Item>> {
    // naga copies a whole `const` wherever it is indexed, which can stall a driver's compiler.
    let keyword = if matches!(target, Target::Wgsl | Target::WgslLib) { "var<private>" } else { "const" };
    let rows = if program.table.is_empty() { &[glam::Vec4::ZERO][..] } else { &program.table };
    let listed: String = rows.iter().map(|&row| format!("    {},\n", literal::value(row, 4))).collect();
    wgsl::items(&format!(
        "{keyword} TABLE = array<vec4f, {}>(\n{listed});\nfn table_row(i: i32) -> vec4f {{\n    return TABLE[i];\n}}",
        rows.len()
    ))
}
