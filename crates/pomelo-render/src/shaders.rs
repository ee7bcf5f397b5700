//! The text of each shader, and the pipelines that are kept for as long as they may be useful again.

use std::sync::{Arc, LazyLock};

use pomelo_codegen::Style;
use pomelo_codegen::live::{self, Source};
use pomelo_codegen::machine::Dialect;

use crate::compile::{Pending, pipeline};
use crate::film::Job;
use crate::grid::{Counters, Level, Lookup};
use crate::layouts::Layouts;
use crate::{Gpu, RenderError};

static FILM: LazyLock<String> = LazyLock::new(|| Job::wgsl() + include_str!("wgsl/film.wgsl"));
static LOOKUP: LazyLock<String> = LazyLock::new(|| [CELLS, &Lookup::wgsl(), include_str!("wgsl/lookup.wgsl")].concat());
const CELLS: &str = include_str!("wgsl/cells.wgsl");
const DRAW: &str = concat!(include_str!("wgsl/draw.wgsl"), include_str!("wgsl/ground.wgsl"));
const NO_GROUND: &str = "fn with_ground(color: vec4f, ray: Ray, hit: Hit) -> vec4f { return color; }";

/// An interpreter serves many scenes. A scene's own shader serves only an undo, and a software GPU holds tens of
/// megabytes for each.
const KEPT_INTERPRETERS: usize = 24;
const KEPT_OWN: usize = 6;

/// What one way of drawing needs.
#[derive(Clone)]
pub struct Pipelines<P = wgpu::ComputePipeline> {
    pub draw: P,
    pub prune: Option<P>,
}

pub type Compiling = Pipelines<Pending>;

impl Compiling {
    pub fn is_ready(&self) -> bool {
        self.draw.is_ready() && self.prune.as_ref().is_none_or(Pending::is_ready)
    }

    pub fn wait(&self) -> Result<Pipelines, RenderError> {
        let (draw, prune) = (self.draw.wait(), self.prune.as_ref().map(Pending::wait));
        Ok(Pipelines { draw: draw?, prune: prune.transpose()? })
    }
}

/// The entries that were used most lately, the latest last.
struct Recent<K, V, const MOST: usize>(Vec<(K, V)>);

impl<K: PartialEq, V: Clone, const MOST: usize> Recent<K, V, MOST> {
    fn get_or_insert(&mut self, key: K, make: impl FnOnce() -> V) -> V {
        let kept = self.0.iter().position(|entry| entry.0 == key).map(|place| self.0.remove(place).1);
        let value = kept.unwrap_or_else(make);
        if self.0.len() == MOST {
            self.0.remove(0);
        }
        self.0.push((key, value.clone()));
        value
    }
}

pub struct Shaders {
    compiler: Compiler,
    own: Recent<(Style, Source), Pending, KEPT_OWN>,
    machines: Recent<(Style, Arc<Dialect>), Compiling, KEPT_INTERPRETERS>,
    plain: Recent<String, Pending, KEPT_OWN>,
}

impl Shaders {
    pub fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        let (gpu, layouts) = (gpu.clone(), layouts.clone());
        Self {
            compiler: Compiler { gpu, layouts, pruners: Recent(Vec::new()), has_ground: false, draw_count: 0 },
            own: Recent(Vec::new()),
            machines: Recent(Vec::new()),
            plain: Recent(Vec::new()),
        }
    }

    pub fn compile_count(&self) -> usize {
        self.compiler.draw_count
    }

    /// Tells whether that drops the shaders so far.
    pub fn include_ground(&mut self) -> bool {
        let was_left_out = !std::mem::replace(&mut self.compiler.has_ground, true);
        if was_left_out {
            (self.own.0, self.machines.0) = Default::default();
        }
        was_left_out
    }

    /// A scene's own code, over a grid if there is a dialect to prune one.
    pub fn own(&mut self, style: Style, source: &Source, pruned_by: Option<&Arc<Dialect>>) -> Compiling {
        let compile = || self.compiler.draw(style, source.clone(), pruned_by.is_some());
        let draw = self.own.get_or_insert((style, source.clone()), compile);
        Compiling { draw, prune: pruned_by.map(|dialect| self.compiler.prune(dialect)) }
    }

    /// The interpreter for just this dialect.
    pub fn machine(&mut self, style: Style, dialect: &Arc<Dialect>) -> Compiling {
        self.machines.get_or_insert((style, dialect.clone()), || Compiling {
            draw: self.compiler.draw(style, Source::from(&**dialect), true),
            prune: Some(self.compiler.prune(dialect)),
        })
    }

    /// A software GPU takes minutes to compile a long array, so there the table is read from the scene's buffer.
    pub fn plain(&mut self, mut exported: String, table_start: u32) -> Compiling {
        if self.compiler.gpu.is_software() {
            let from_buffer = format!("return bitcast<vec4f>(SceneWords[{table_start} + i]);");
            exported = exported.replace("return TABLE[i];", &from_buffer)
                + "@group(0) @binding(2) var<storage, read> SceneWords: array<vec4u>;";
        }
        Compiling { draw: self.plain.get_or_insert(exported.clone(), || self.compiler.plain(exported)), prune: None }
    }

    /// The fastest interpreter that is ready and can stand in for this dialect's own.
    pub fn stand_in(&mut self, style: Style, dialect: &Dialect) -> Option<(Arc<Dialect>, Pipelines)> {
        let able = self.machines.0.iter().filter(|(key, _)| key.0 == style && key.1.covers(dialect));
        let ready = able.filter(|(_, compiling)| compiling.is_ready() && compiling.wait().is_ok());
        let best = ready.map(|(key, _)| &key.1).min_by_key(|dialect| dialect.weight())?.clone();
        let pipelines = self.machine(style, &best).wait().ok()?;
        Some((best, pipelines))
    }
}

/// Puts each shader's text together, on the thread that then compiles it.
struct Compiler {
    gpu: Gpu,
    layouts: Layouts,
    /// One serves every style, and every scene that is unrolled over its grid.
    pruners: Recent<Arc<Dialect>, Pending, KEPT_INTERPRETERS>,
    /// Even switched off, the ground grid slows a shader, so it is left out until it is first wanted.
    has_ground: bool,
    draw_count: usize,
}

impl Compiler {
    fn draw(&mut self, style: Style, source: Source, has_grid: bool) -> Pending {
        let entry = if style == Style::Passes { include_str!("wgsl/passes.wgsl") } else { DRAW };
        let ground = if self.has_ground { "" } else { NO_GROUND };
        self.start_drawing(has_grid, move || {
            let lookup = if has_grid { LOOKUP.as_str() } else { "" };
            live::module(style, &source, &[&FILM, entry, ground, lookup], &["draw"])
        })
    }

    fn plain(&mut self, exported: String) -> Pending {
        self.start_drawing(false, move || exported + FILM.as_str() + include_str!("wgsl/plain.wgsl"))
    }

    fn start_drawing(&mut self, has_grid: bool, text: impl FnOnce() -> String + Send + 'static) -> Pending {
        let (gpu, Layouts { scene, film, grid, .. }) = (self.gpu.clone(), self.layouts.clone());
        let groups = [scene, film].into_iter().chain(has_grid.then_some(grid)).collect::<Vec<_>>();
        self.draw_count += 1;
        Pending::start(move || pipeline(&gpu, &text(), "draw", &groups))
    }

    fn prune(&mut self, dialect: &Arc<Dialect>) -> Pending {
        self.pruners.get_or_insert(dialect.clone(), || {
            let (gpu, Layouts { scene, pruning, .. }) = (self.gpu.clone(), self.layouts.clone());
            let source = Source::from(&**dialect);
            Pending::start(move || {
                let texts = [CELLS, &Level::wgsl(), &Counters::wgsl(), include_str!("wgsl/prune.wgsl")];
                pipeline(&gpu, &live::module(Style::Passes, &source, &texts, &["prune"]), "prune", &[scene, pruning])
            })
        })
    }
}

/// The pipelines that work on finished samples: the search for edges, and the stretching of a coarse picture.
pub fn finishing(gpu: &Gpu, layouts: &Layouts) -> Result<[wgpu::ComputePipeline; 2], RenderError> {
    let text = FILM.clone() + include_str!("wgsl/finish.wgsl");
    let groups = [layouts.launch.clone(), layouts.film.clone()];
    Ok([pipeline(gpu, &text, "find_edges", &groups)?, pipeline(gpu, &text, "stretch", &groups)?])
}
