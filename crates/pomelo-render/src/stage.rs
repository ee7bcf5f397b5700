//! Gets a scene ready to trace: picks the way, finds its pipelines, and fills the scene's buffers.

use std::sync::{Arc, LazyLock};

use glam::{UVec2, Vec4};
use pomelo_codegen::Style;
use pomelo_codegen::live;
use pomelo_codegen::machine::{Code, Dialect};
use pomelo_field::{Floor, Frame};
use wgpu::BufferUsages;

use crate::grid::{Grid, MOST_LIST_WORDS};
use crate::layouts::{Layouts, bind};
use crate::shaders::{Compiling, Pipelines, Shaders};
use crate::structure::Structure;
use crate::work::{MOST_COMPILED, MOST_INTERPRETED};
use crate::{Gpu, RenderError, Shot, Way};

/// Pruning goes along a tape and back, within the 65,535 turns that Mesa's software driver allows a thread.
const LONGEST_SOFTWARE_TAPE: usize = 28_000;

/// The interpreter for every built-in kind.
pub static GENERAL: LazyLock<Arc<Dialect>> =
    LazyLock::new(|| Arc::new(Dialect::general(pomelo_nodes::catalogue().iter().map(|kind| &**kind))));

#[derive(Clone)]
enum Method {
    Written,
    Machine { dialect: Arc<Dialect>, is_pruned: bool, is_unrolled: bool },
    Plain,
}

/// A scene that is on the GPU.
pub struct Staged {
    shot: Shot,
    frame: Arc<Frame>,
    floor: Option<Floor>,
    method: Method,
    table_start: u32,
    pub pipelines: Pipelines,
    /// The pipelines that these are standing in for.
    pub awaited: Option<Compiling>,
}

impl Staged {
    fn allowance(&self) -> f32 {
        match self.method {
            _ if self.shot.way == Way::Unpruned => f32::MAX,
            Method::Machine { is_unrolled: false, .. } => MOST_INTERPRETED,
            _ => MOST_COMPILED,
        }
    }

    pub fn uses_grid(&self) -> bool {
        matches!(self.method, Method::Machine { .. })
    }
}

pub struct Stage {
    gpu: Gpu,
    pub shaders: Shaders,
    frame: wgpu::Buffer,
    numbers: wgpu::Buffer,
    code: wgpu::Buffer,
    structure: Option<Structure>,
    /// The one before. A large one is slow to free, which can wait until the GPU has work.
    pub outdated: Option<Structure>,
    pub staged: Option<Staged>,
    pub grid: Option<Grid>,
    pub spare_list_words: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Staging {
    /// No pipeline can draw it yet.
    Compiling,
    /// The shapes were there already.
    Kept,
    /// The grid, if there is one, has to be built.
    Loaded,
}

impl Stage {
    pub fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        Self {
            gpu: gpu.clone(),
            shaders: Shaders::new(gpu, layouts),
            frame: gpu.buffer("frame", 16 << 10, BufferUsages::UNIFORM),
            numbers: gpu.buffer("numbers", 16 * live::MAX_NUMBERS, BufferUsages::UNIFORM),
            code: gpu.buffer("code", 16, BufferUsages::STORAGE),
            structure: None,
            outdated: None,
            staged: None,
            grid: None,
            spare_list_words: MOST_LIST_WORDS,
        }
    }

    pub fn bytes(&self) -> u64 {
        self.frame.size() + self.numbers.size() + self.code.size() + self.grid.as_ref().map_or(0, Grid::bytes)
    }

    pub fn bind(&self, layouts: &Layouts) -> wgpu::BindGroup {
        bind(&self.gpu, &layouts.scene, &[&self.frame, &self.numbers, &self.code].map(wgpu::Buffer::as_entire_binding))
    }

    /// How long the tape is, as a measure of how slow the scene may be.
    pub fn weight(&self) -> usize {
        self.structure.as_ref().map_or(0, |structure| structure.tape().instructions.len())
    }

    /// Whether no ray can be overworked.
    pub fn is_light(&self) -> bool {
        let both = self.structure.as_ref().zip(self.staged.as_ref());
        both.is_none_or(|(structure, staged)| structure.workload.is_light(staged.shot.setup.render.max_steps))
    }

    /// With `waits`, it blocks until the best pipelines are compiled.
    pub fn load(&mut self, shot: &Shot, waits: bool) -> Result<Staging, RenderError> {
        if shot.aids.ground.is_some() && self.shaders.include_ground() {
            self.staged = None;
        }
        let style = shot.style();
        if let Some(staged) = &mut self.staged
            && staged.shot.has_same_shapes(shot)
            && (staged.shot.way, staged.shot.style()) == (shot.way, style)
            && shot.way != Way::Plain
            && staged.awaited.as_ref().is_none_or(|awaited| !waits && !awaited.is_ready())
        {
            staged.shot = shot.clone();
            return Ok(Staging::Kept);
        }
        let frame = shot.program.kept_frame(shot.time)?;
        self.outdated = self.structure.take_if(|structure| !Arc::ptr_eq(&structure.program, &shot.program));
        let structure = self.structure.take().unwrap_or_else(|| Structure::of(&shot.program));
        let chosen = self.choose(shot, style, &structure, &frame, waits);
        let structure = self.structure.insert(structure);
        let Some((method, pipelines, awaited)) = chosen? else { return Ok(Staging::Compiling) };

        let mut code = Code::new(&shot.program, &structure.palette);
        match &method {
            Method::Written => {
                let written = structure.written().expect("it was chosen");
                let numbers = written.numbers(&shot.program, &frame, &structure.palette);
                self.gpu.queue.write_buffer(&self.numbers, 0, bytemuck::cast_slice(&numbers));
            }
            Method::Machine { dialect, is_pruned, is_unrolled } => {
                code.add_records(&shot.program, &frame, structure.tape(), &structure.palette, dialect);
                if let Some(unrolled) = is_unrolled.then(|| structure.unrolled(&frame)).flatten() {
                    let numbers = unrolled.numbers(&shot.program, &frame, &structure.palette, &code);
                    self.gpu.queue.write_buffer(&self.numbers, 0, bytemuck::cast_slice(&numbers));
                }
                let contents = structure.contents(&frame, &code, *is_pruned);
                self.grid.get_or_insert_with(|| Grid::new(&self.gpu, self.spare_list_words)).reset(&contents);
            }
            Method::Plain => {}
        }
        let bytes: &[u8] = bytemuck::cast_slice(&code.words);
        if self.code.size() < bytes.len() as u64 {
            self.code =
                self.gpu.buffer("code", (bytes.len() + bytes.len() / 4).next_multiple_of(16), BufferUsages::STORAGE);
        }
        self.gpu.queue.write_buffer(&self.code, 0, bytes);
        let floor = shot.program.floor(&frame).filter(|_| shot.way != Way::Unpruned);
        self.staged = Some(Staged {
            shot: shot.clone(),
            frame,
            floor,
            method,
            table_start: code.table_start,
            pipelines,
            awaited,
        });
        Ok(Staging::Loaded)
    }

    /// The method and pipelines to draw with now, and the better ones that are on their way.
    fn choose(
        &mut self,
        shot: &Shot,
        style: Style,
        structure: &Structure,
        frame: &Frame,
        waits: bool,
    ) -> Result<Option<(Method, Pipelines, Option<Compiling>)>, RenderError> {
        let is_software = self.gpu.is_software();
        let way = if shot.way == Way::Automatic { structure.fastest_way(frame, is_software) } else { shot.way };
        let is_pruned = style != Style::Contours && way != Way::Unpruned;
        let (method, compiling) = match way {
            Way::Plain => {
                let table_start = Code::new(&shot.program, &structure.palette).table_start;
                (Method::Plain, self.shaders.plain(pomelo_codegen::wgsl(&shot.program, &shot.setup)?.text, table_start))
            }
            Way::Written if let Some(written) = structure.written() => {
                (Method::Written, self.shaders.own(style, &written.source, None))
            }
            _ if is_software && structure.tape().whole.len() > LONGEST_SOFTWARE_TAPE => {
                return Err(RenderError::TooHeavyForSoftware);
            }
            Way::Unrolled if let Some(unrolled) = structure.unrolled(frame) => {
                let dialect = structure.dialect.clone()?;
                let compiling = self.shaders.own(style, &unrolled.source, Some(&dialect));
                (Method::Machine { dialect, is_pruned, is_unrolled: true }, compiling)
            }
            _ => {
                let own = structure.dialect.clone()?;
                let dialect = if way == Way::General && GENERAL.covers(&own) { GENERAL.clone() } else { own };
                let compiling = self.shaders.machine(style, &dialect);
                (Method::Machine { dialect, is_pruned, is_unrolled: false }, compiling)
            }
        };
        if waits || compiling.is_ready() {
            return Ok(Some((method, compiling.wait()?, None)));
        }
        let stand_in = structure.dialect.as_ref().ok().and_then(|dialect| self.shaders.stand_in(style, dialect));
        // A grid would not repay its building for a scene that is best drawn without one.
        let is_pruned = is_pruned && !(is_software && way == Way::Written);
        Ok(stand_in.map(|(dialect, pipelines)| {
            (Method::Machine { dialect, is_pruned, is_unrolled: false }, pipelines, Some(compiling))
        }))
    }

    /// Sets the camera and the rest for a picture of this size.
    pub fn aim(&self, resolution: UVec2) {
        let (Some(staged), Some(structure)) = (&self.staged, &self.structure) else { return };
        let Shot { program, setup, time, .. } = &staged.shot;
        let mut numbers = resolution.as_vec2().to_array().to_vec();
        if let Method::Plain = staged.method {
            numbers.push(*time);
            numbers.extend(program.scene.parameters.values().map(|parameter| parameter.value));
        } else {
            numbers.extend([staged.table_start as f32, structure.only_material.map_or(-1.0, |place| place as f32)]);
            numbers.extend(live::packed_settings(setup, &staged.frame.extent).iter().flat_map(Vec4::to_array));
            numbers.extend(live::packed_floor(staged.floor).iter().flat_map(Vec4::to_array));
            numbers.extend(structure.workload.packed(staged.allowance()).to_array());
            numbers.extend(staged.shot.aids.packed().iter().flat_map(Vec4::to_array));
        }
        self.gpu.queue.write_buffer(&self.frame, 0, bytemuck::cast_slice(&numbers));
    }
}
