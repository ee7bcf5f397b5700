//! Gets a scene ready to trace: picks the way, finds its pipelines, and fills the scene's buffers.

use std::sync::Arc;

use glam::{UVec2, Vec3, Vec4};
use pomelo_codegen::Style;
use pomelo_codegen::live::{self, Written};
use pomelo_codegen::machine::{Code, Dialect, Palette, Unrolled};
use pomelo_field::{Action, Beyond, Frame, Lattice, Program, Purpose, Tape};
use wgpu::BufferUsages;

use crate::grid::{Contents, Grid, MOST_LIST_WORDS};
use crate::layouts::{Layouts, bind};
use crate::shaders::{Compiling, Pipelines, Shaders};
use crate::{Gpu, RenderError, Shot, Way};

/// Pruning goes along a tape and back, within the 65,535 turns that Mesa's software driver allows a thread.
const LONGEST_SOFTWARE_TAPE: usize = 28_000;

/// Beyond this, a shader written for the scene takes too long to compile.
const LONGEST_WRITTEN_TAPE: usize = 600;
const MANY_VALUES: usize = 4;

/// What follows from a program alone, whatever the time.
struct Structure {
    program: Arc<Program>,
    palette: Palette,
    only_material: Option<u32>,
    tape: Tape,
    dialect: Result<Arc<Dialect>, RenderError>,
    written: std::cell::OnceCell<Option<Written>>,
    unrolled: std::cell::OnceCell<Option<Unrolled>>,
}

impl Structure {
    fn of(program: &Arc<Program>) -> Self {
        let (palette, tape) = (Palette::of(program), Tape::new(program));
        Self {
            only_material: palette.only(program),
            dialect: Dialect::of(program, &tape).map(Arc::new).map_err(Into::into),
            written: Default::default(),
            unrolled: Default::default(),
            program: program.clone(),
            palette,
            tape,
        }
    }

    /// The interpreter takes several times as long for each instruction, so pruning has to remove most of them.
    fn is_faster_written(&self, frame: &Frame, is_software: bool) -> bool {
        // Values that vary with position or from copy to copy are seldom pruned, and each goes through memory.
        let shaping = self.tape.whole.iter().filter(|entry| !entry.is_cosmetic());
        let computed = shaping.map(|entry| match self.program[self.tape.instructions[entry.index()].op].action {
            Action::Call(_, Purpose::Output(_)) => 1,
            Action::Call(_, Purpose::Index) => MANY_VALUES,
            _ => 0,
        });
        // A CPU is slow to look things up, and slower to build a grid for every frame.
        let limit = match (is_software, self.program.is_animated()) {
            _ if computed.sum::<usize>() >= MANY_VALUES || self.escapes_the_grid(frame) => LONGEST_WRITTEN_TAPE,
            (false, _) => 24,
            (true, false) => 120,
            (true, true) => 240,
        };
        self.tape.whole.len() <= limit
    }

    /// Whether most of the work lies in endless shapes that no grid covers.
    fn escapes_the_grid(&self, frame: &Frame) -> bool {
        frame.extent.beyond == Beyond::Anything
            && self.program.lattice(frame, &self.tape).is_none()
            && 6 * self.tape.outside(&self.program, frame).len() > self.tape.whole.len()
    }

    fn unrolled(&self, frame: &Frame) -> Option<&Unrolled> {
        let Self { program, tape, palette, dialect, unrolled, .. } = self;
        let unroll = || {
            let (dialect, mut code) = (dialect.as_ref().ok()?, Code::new(program, palette));
            code.add_records(program, frame, tape, palette, dialect);
            Unrolled::new(program, tape, dialect, &code)
        };
        unrolled.get_or_init(unroll).as_ref()
    }

    fn written(&self) -> Option<&Written> {
        self.written.get_or_init(|| Written::new(&self.program)).as_ref()
    }
}

#[derive(Clone)]
enum Method {
    Written,
    Machine { dialect: Arc<Dialect>, is_pruned: bool, is_unrolled: bool },
    Plain,
}

/// A scene that is on the GPU.
pub struct Staged {
    shot: Shot,
    frame: Frame,
    floor: Vec4,
    method: Method,
    table_start: u32,
    pub pipelines: Pipelines,
    /// The pipelines that these are standing in for.
    pub awaited: Option<Compiling>,
}

impl Staged {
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
        self.structure.as_ref().map_or(0, |structure| structure.tape.instructions.len())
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
            && staged.awaited.as_ref().is_none_or(|awaited| !waits && awaited.ready().is_none())
        {
            staged.shot = shot.clone();
            return Ok(Staging::Kept);
        }
        let frame = shot.program.at(shot.time)?;
        let structure = self.structure.take().filter(|structure| Arc::ptr_eq(&structure.program, &shot.program));
        let structure = structure.unwrap_or_else(|| Structure::of(&shot.program));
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
                code.add_records(&shot.program, &frame, &structure.tape, &structure.palette, dialect);
                if let Some(unrolled) = is_unrolled.then(|| structure.unrolled(&frame)).flatten() {
                    let numbers = unrolled.numbers(&shot.program, &frame, &structure.palette, &code);
                    self.gpu.queue.write_buffer(&self.numbers, 0, bytemuck::cast_slice(&numbers));
                }
                let contents = contents(structure, &frame, &code, *is_pruned);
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
        let floor = shot.program.floor(&frame).filter(|_| shot.way != Way::Unpruned).unwrap_or_default();
        self.staged =
            Some(Staged { shot: shot.clone(), frame, floor, method, table_start: code.table_start, pipelines, awaited });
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
        let wants_written =
            shot.way == Way::Written || shot.way == Way::Automatic && structure.is_faster_written(frame, is_software);
        let may_prune = style != Style::Contours && shot.way != Way::Unpruned;
        let is_pruned = may_prune && !wants_written;
        let (method, compiling) = match wants_written.then(|| structure.written()).flatten() {
            _ if shot.way == Way::Plain => {
                let table_start = Code::new(&shot.program, &structure.palette).table_start;
                (Method::Plain, self.shaders.plain(pomelo_codegen::wgsl(&shot.program, &shot.setup)?.text, table_start))
            }
            Some(written) => (Method::Written, self.shaders.written(style, &written.source)),
            None if is_software && structure.tape.whole.len() > LONGEST_SOFTWARE_TAPE => {
                return Err(RenderError::TooHeavyForSoftware);
            }
            None => {
                let dialect = structure.dialect.clone()?;
                let unrolled = (shot.way == Way::Unrolled).then(|| structure.unrolled(frame)).flatten();
                let compiling = match unrolled {
                    Some(unrolled) => self.shaders.unrolled(style, &unrolled.source, &dialect),
                    None => self.shaders.machine(style, &dialect),
                };
                (Method::Machine { dialect, is_pruned: may_prune, is_unrolled: unrolled.is_some() }, compiling)
            }
        };
        if let Some(ready) = if waits { Some(compiling.wait()) } else { compiling.ready() } {
            return Ok(Some((method, ready?, None)));
        }
        let stand_in = structure.dialect.as_ref().ok().and_then(|dialect| self.shaders.stand_in(style, dialect));
        Ok(stand_in.map(|(dialect, pipelines)| (Method::Machine { dialect, is_pruned, is_unrolled: false }, pipelines, Some(compiling))))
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
            numbers.extend(staged.floor.to_array());
            numbers.extend(staged.shot.aids.packed().iter().flat_map(Vec4::to_array));
        }
        self.gpu.queue.write_buffer(&self.frame, 0, bytemuck::cast_slice(&numbers));
    }
}

fn contents(structure: &Structure, frame: &Frame, code: &Code, is_pruned: bool) -> Contents {
    let Structure { program, tape, .. } = structure;
    let slope = program.root.map_or(1.0, |root| frame.facts(root).slope.max(1.0));
    let (detail, period, outside, outside_slope) = match (program.lattice(frame, tape), frame.extent.beyond) {
        (Some(Lattice { period, cell, outside }), _) => (cell, period, outside, 1.0),
        (None, Beyond::Nothing) => (frame.extent.detail, Vec3::ZERO, Vec::new(), 1.0),
        (None, Beyond::Planes) => (frame.extent.detail, Vec3::ZERO, tape.outside(program, frame), 1.0),
        (None, Beyond::Anything) => (frame.extent.detail, Vec3::ZERO, tape.outside(program, frame), slope),
    };
    let lists = code.list(&tape.whole).chain(code.list(&outside)).collect();
    Contents { lists, slope, outside_slope, detail: is_pruned.then_some(detail), period }
}
