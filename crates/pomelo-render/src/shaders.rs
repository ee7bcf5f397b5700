//! Pipelines, each compiled on a thread of its own and kept for as long as it may be useful again.

use std::sync::{Arc, LazyLock, OnceLock};

use pomelo_codegen::Style;
use pomelo_codegen::live::{self, Source};
use pomelo_codegen::machine::Dialect;

use crate::film::Job;
use crate::grid::{Counters, Level, Lookup};
use crate::layouts::Layouts;
use crate::{Gpu, RenderError};

static FILM: LazyLock<String> = LazyLock::new(|| Job::wgsl() + include_str!("wgsl/film.wgsl"));
const CELLS: &str = include_str!("wgsl/cells.wgsl");

/// An interpreter serves many scenes. A scene's own shader serves only an undo, and a software GPU holds tens of
/// megabytes for each.
const KEPT_INTERPRETERS: usize = 24;
const KEPT_OWN: usize = 6;

#[derive(Clone)]
pub struct Pipelines {
    pub draw: wgpu::ComputePipeline,
    pub prune: Option<wgpu::ComputePipeline>,
}

/// Pipelines that are ready, or will be.
#[derive(Clone, Default)]
pub struct Compiling(Arc<OnceLock<Result<Pipelines, RenderError>>>);

impl Compiling {
    pub fn ready(&self) -> Option<Result<Pipelines, RenderError>> {
        self.0.get().cloned()
    }

    pub fn wait(&self) -> Result<Pipelines, RenderError> {
        self.0.wait().clone()
    }
}

pub struct Shaders {
    gpu: Gpu,
    layouts: Layouts,
    written: Vec<((Style, Source), Compiling)>,
    machines: Vec<((Style, Arc<Dialect>), Compiling)>,
    plain: Vec<(String, Compiling)>,
    /// Even switched off, the ground grid slows a shader, so it is left out until it is first wanted.
    has_ground: bool,
    /// How many have been started.
    pub compile_count: usize,
}

fn drawing(style: Style) -> &'static str {
    const DRAW: &str = concat!(include_str!("wgsl/draw.wgsl"), include_str!("wgsl/ground.wgsl"));
    if style == Style::Passes { include_str!("wgsl/passes.wgsl") } else { DRAW }
}

fn pipeline(
    gpu: &Gpu,
    text: &str,
    entry: &str,
    groups: &[&wgpu::BindGroupLayout],
) -> Result<wgpu::ComputePipeline, RenderError> {
    gpu.checked(|| {
        let descriptor =
            wgpu::ShaderModuleDescriptor { label: Some(entry), source: wgpu::ShaderSource::Wgsl(text.into()) };
        // Users' code may index anything.
        let checks = if text.contains(pomelo_nodes::USER_CODE_PREFIX) {
            wgpu::ShaderRuntimeChecks::checked()
        } else {
            wgpu::ShaderRuntimeChecks::unchecked()
        };
        // SAFETY: without users' code, every loop is bounded and every index comes from our own packing.
        let module = unsafe { gpu.device.create_shader_module_trusted(descriptor, checks) };
        let groups: Vec<_> = groups.iter().copied().map(Some).collect();
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &groups,
            ..Default::default()
        });
        Ok(gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(entry),
            layout: Some(&layout),
            module: &module,
            entry_point: Some(entry),
            // Zeroing is written out word by word, which takes a software GPU minutes to compile.
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        }))
    })
}

/// The pipelines that work on finished samples: the search for edges, and the stretching of a coarse picture.
pub fn finishing(gpu: &Gpu, layouts: &Layouts) -> Result<[wgpu::ComputePipeline; 2], RenderError> {
    let text = FILM.clone() + include_str!("wgsl/finish.wgsl");
    let groups = [&layouts.launch, &layouts.film];
    Ok([pipeline(gpu, &text, "find_edges", &groups)?, pipeline(gpu, &text, "stretch", &groups)?])
}

/// The entry that `matches`, moved to the end as the latest used.
fn reuse<K>(cache: &mut [(K, Compiling)], matches: impl Fn(&K) -> bool) -> Option<&(K, Compiling)> {
    let place = cache.iter().position(|(key, _)| matches(key))?;
    cache[place..].rotate_left(1);
    cache.last()
}

fn keep<K>(cache: &mut Vec<(K, Compiling)>, most: usize, key: K, compiling: Compiling) -> Compiling {
    if cache.len() == most {
        cache.remove(0);
    }
    cache.push((key, compiling.clone()));
    compiling
}

impl Shaders {
    pub fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        let (gpu, layouts) = (gpu.clone(), layouts.clone());
        Self {
            gpu,
            layouts,
            written: Vec::new(),
            machines: Vec::new(),
            plain: Vec::new(),
            has_ground: false,
            compile_count: 0,
        }
    }

    /// Tells whether that drops the shaders so far.
    pub fn include_ground(&mut self) -> bool {
        let was_left_out = !std::mem::replace(&mut self.has_ground, true);
        if was_left_out {
            (self.written, self.machines) = Default::default();
        }
        was_left_out
    }

    fn ground(&self) -> &'static str {
        if self.has_ground { "" } else { "fn with_ground(color: vec4f, ray: Ray, hit: Hit) -> vec4f { return color; }" }
    }

    fn start(
        &mut self,
        build: impl FnOnce(&Gpu, &Layouts) -> Result<Pipelines, RenderError> + Send + 'static,
    ) -> Compiling {
        let compiling = Compiling::default();
        let (gpu, layouts, result) = (self.gpu.clone(), self.layouts.clone(), compiling.0.clone());
        // Drivers recurse deeply on long shaders.
        let thread =
            std::thread::Builder::new().name("shader compiler".into()).stack_size(256 << 20).spawn(move || {
                let built = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| build(&gpu, &layouts)));
                drop((gpu, layouts));
                result
                    .get_or_init(|| built.unwrap_or_else(|_| Err(RenderError::device("the shader compiler crashed"))));
            });
        if let Err(error) = thread {
            compiling.0.get_or_init(|| Err(RenderError::device(error)));
        }
        self.compile_count += 1;
        compiling
    }

    pub fn written(&mut self, style: Style, source: &Source) -> Compiling {
        if let Some((_, found)) = reuse(&mut self.written, |key| (key.0, &key.1) == (style, source)) {
            return found.clone();
        }
        let (own, ground) = (source.clone(), self.ground());
        let compiling = self.start(move |gpu, layouts| {
            let text = live::module(style, &own, &[&FILM, drawing(style), ground], &["draw"]);
            Ok(Pipelines { draw: pipeline(gpu, &text, "draw", &[&layouts.scene, &layouts.film])?, prune: None })
        });
        keep(&mut self.written, KEPT_OWN, (style, source.clone()), compiling)
    }

    /// A software GPU takes minutes to compile a long array, so there the table is read from the scene's buffer.
    pub fn plain(&mut self, mut exported: String, table_start: u32) -> Compiling {
        if self.gpu.is_software() {
            let from_buffer = format!("return bitcast<vec4f>(SceneWords[{table_start} + i]);");
            exported = exported.replace("return TABLE[i];", &from_buffer)
                + "@group(0) @binding(2) var<storage, read> SceneWords: array<vec4u>;";
        }
        if let Some((_, found)) = reuse(&mut self.plain, |key| *key == exported) {
            return found.clone();
        }
        let text = [&exported, FILM.as_str(), include_str!("wgsl/plain.wgsl")].concat();
        let compiling = self.start(move |gpu, layouts| {
            Ok(Pipelines { draw: pipeline(gpu, &text, "draw", &[&layouts.scene, &layouts.film])?, prune: None })
        });
        keep(&mut self.plain, KEPT_OWN, exported, compiling)
    }

    /// The interpreter for just this dialect.
    pub fn machine(&mut self, style: Style, dialect: &Arc<Dialect>) -> Compiling {
        let is_same = |key: &(Style, Arc<Dialect>)| key.0 == style && key.1.covers(dialect) && dialect.covers(&key.1);
        if let Some((_, found)) = reuse(&mut self.machines, is_same) {
            return found.clone();
        }
        let compiling = self.over_grid(style, Source::from(&**dialect), dialect.clone());
        keep(&mut self.machines, KEPT_INTERPRETERS, (style, dialect.clone()), compiling)
    }

    pub fn unrolled(&mut self, style: Style, source: &Source, dialect: &Arc<Dialect>) -> Compiling {
        if let Some((_, found)) = reuse(&mut self.written, |key| (key.0, &key.1) == (style, source)) {
            return found.clone();
        }
        let compiling = self.over_grid(style, source.clone(), dialect.clone());
        keep(&mut self.written, KEPT_OWN, (style, source.clone()), compiling)
    }

    /// Draws `source` over a grid that the interpreter for `dialect` prunes.
    fn over_grid(&mut self, style: Style, source: Source, dialect: Arc<Dialect>) -> Compiling {
        let ground = self.ground();
        self.start(move |gpu, layouts| {
            let draws = live::module(
                style,
                &source,
                &[&FILM, drawing(style), ground, CELLS, &Lookup::wgsl(), include_str!("wgsl/lookup.wgsl")],
                &["draw"],
            );
            let prunes = live::module(
                style,
                &Source::from(&*dialect),
                &[CELLS, &Level::wgsl(), &Counters::wgsl(), include_str!("wgsl/prune.wgsl")],
                &["prune"],
            );
            Ok(Pipelines {
                draw: pipeline(gpu, &draws, "draw", &[&layouts.scene, &layouts.film, &layouts.grid])?,
                prune: Some(pipeline(gpu, &prunes, "prune", &[&layouts.scene, &layouts.pruning])?),
            })
        })
    }

    /// The fastest interpreter that is ready and can stand in for this dialect's own.
    pub fn stand_in(&mut self, style: Style, dialect: &Dialect) -> Option<(Arc<Dialect>, Pipelines)> {
        let able = self.machines.iter().filter(|(key, _)| key.0 == style && key.1.covers(dialect));
        let ready = able.filter_map(|(key, compiling)| Some((key.1.clone(), compiling.ready()?.ok()?)));
        let best = ready.min_by_key(|(dialect, _)| dialect.weight())?;
        reuse(&mut self.machines, |key| key.0 == style && Arc::ptr_eq(&key.1, &best.0));
        Some(best)
    }
}
