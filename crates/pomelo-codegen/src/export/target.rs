//! What a scene can be exported for, and how much each of those can hold.

use pomelo_field::{Action, Form, Op, Program};
use pomelo_scene::Problem;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Target {
    #[default]
    Wgsl,
    WgslLib,
    Glsl,
    Hlsl,
    Shadertoy,
    Html,
    Three,
}

impl Target {
    pub const ALL: [Self; 7] =
        [Self::Wgsl, Self::WgslLib, Self::Glsl, Self::Hlsl, Self::Shadertoy, Self::Html, Self::Three];

    /// Its name on the command line, its title, and what it is.
    fn facts(self) -> [&'static str; 3] {
        match self {
            Self::Wgsl => ["wgsl", "WGSL", "The whole raymarcher, for wgpu or WebGPU"],
            Self::WgslLib => ["wgsl-lib", "WGSL library", "Distance, step and material functions, for Bevy"],
            Self::Glsl => ["glsl", "GLSL library", "Distance, step and material functions, for Godot or OpenGL"],
            Self::Hlsl => ["hlsl", "HLSL library", "Distance, step and material functions, for Unity or Unreal"],
            Self::Shadertoy => ["shadertoy", "Shadertoy", "One Image tab, with mouse orbit"],
            Self::Html => ["html", "Web page", "One offline page, with orbit and parameter sliders"],
            Self::Three => ["three", "three.js", "An ES module with an object that intersects ordinary meshes"],
        }
    }

    pub fn name(self) -> &'static str {
        self.facts()[0]
    }

    pub fn title(self) -> &'static str {
        self.facts()[1]
    }

    /// The usual one is first.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Wgsl | Self::WgslLib => &["wgsl"],
            Self::Glsl | Self::Shadertoy => &["glsl", "frag", "gdshaderinc", "txt"],
            Self::Hlsl => &["hlsl", "hlsli", "cginc", "ush"],
            Self::Html => &["html", "htm"],
            Self::Three => &["js", "mjs"],
        }
    }

    pub fn summary(self) -> &'static str {
        self.facts()[2]
    }

    /// Whether it is only functions, for a renderer of one's own.
    pub fn is_library(self) -> bool {
        matches!(self, Self::WgslLib | Self::Glsl | Self::Hlsl)
    }

    pub(super) fn check_size(self, program: &Program) -> Result<(), Problem> {
        let needed = program.needed(true);
        let ops = || program.ids().filter(|id| needed[id.index()]).map(|id| &program[id]);
        let is_primitive = |op: &&Op| op.shape().is_some_and(|shape| matches!(shape.form, Form::Primitive { .. }));
        let is_line = |op: &&Op| op.shape().is_some() || matches!(op.action, Action::Call(..));
        // A browser gives up on a shader that takes long to compile.
        let primitives = if matches!(self, Self::Shadertoy | Self::Html | Self::Three) { 1_000 } else { 10_000 };
        // WebGL 2 promises 224 uniforms and WGSL 255 arguments. Direct3D holds 4,096 constant vectors.
        let parameters = if matches!(self, Self::Wgsl | Self::Shadertoy) { 4_000 } else { 200 };
        let rows = if matches!(self, Self::Wgsl | Self::WgslLib) { 32_000 } else { 4_000 };
        let sizes = [
            (ops().filter(is_primitive).count(), primitives, "primitives"),
            (ops().filter(is_line).count(), 8 * primitives, "operations"),
            (program.scene.parameters.len(), parameters, "parameters"),
            (program.table.len(), rows, "rows of outline data"),
        ];
        match sizes.into_iter().find(|(size, limit, _)| size > limit) {
            Some((size, limit, what)) => Err(Problem::new(format!(
                "the scene has {size} {what}, and the `{}` target takes at most {limit}. Simplify it, or export a mesh \
                 or a picture",
                self.name()
            ))),
            None => Ok(()),
        }
    }
}
