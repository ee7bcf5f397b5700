//! The passes that make a picture, and how each is encoded.

use std::ops::Range;

use glam::UVec2;

use crate::film::{Film, Job, tile_count};
use crate::grid::Grid;
use crate::layouts::{Jobs, Layouts};
use crate::shaders::Pipelines;
use crate::stage::{Stage, Staging};
use crate::{Gpu, RenderError, Shot, Way, shaders};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pass {
    /// Splits the cells of one level of the grid.
    Prune(usize),
    /// One ray for each pixel of a smaller picture, stretched to fit once it is whole.
    Coarse(UVec2),
    /// One ray for each pixel.
    Fine,
    /// Every sample of the pixels on edges.
    Edges,
}

/// Some of a pass's workgroups, taken `stride` apart.
#[derive(Clone, Debug)]
pub struct Chunk {
    pub pass: Pass,
    pub groups: Range<u32>,
    pub stride: u32,
}

/// The part of a shot that is being drawn.
#[derive(Clone, Copy)]
pub struct Window {
    pub origin: UVec2,
    pub size: UVec2,
}

struct Bound {
    shot: Shot,
    origin: UVec2,
    scene: wgpu::BindGroup,
    /// For drawing and for pruning.
    grid: Option<[wgpu::BindGroup; 2]>,
}

pub struct Tracer {
    pub gpu: Gpu,
    layouts: Layouts,
    jobs: Jobs,
    finishing: [wgpu::ComputePipeline; 2],
    pub stage: Stage,
    pub film: Film,
    bound: Option<Bound>,
}

impl Tracer {
    pub fn new(gpu: &Gpu) -> Result<Self, RenderError> {
        let (layouts, jobs) = (Layouts::new(gpu), Jobs::new(gpu));
        Ok(Self {
            gpu: gpu.clone(),
            finishing: shaders::finishing(gpu, &layouts)?,
            stage: Stage::new(gpu, &layouts),
            film: Film::new(gpu, &layouts, &jobs, UVec2::ONE),
            bound: None,
            layouts,
            jobs,
        })
    }

    /// Gets ready for a shot.
    pub fn start(&mut self, shot: &Shot, window: Window, waits: bool) -> Result<Staging, RenderError> {
        let staging = self.stage.load(shot, waits)?;
        if let Staging::Compiling = staging {
            return Ok(staging);
        }
        if self.film.size != window.size {
            self.film = Film::new(&self.gpu, &self.layouts, &self.jobs, window.size);
        }
        self.film.forget_rays_cut_short(&self.gpu);
        let grid =
            self.stage.grid.as_ref().filter(|_| self.stage.staged.as_ref().is_some_and(|staged| staged.uses_grid()));
        self.bound = Some(Bound {
            shot: shot.clone(),
            origin: window.origin,
            scene: self.stage.bind(&self.layouts),
            grid: grid.map(|grid| grid.bind(&self.layouts, &self.jobs)),
        });
        Ok(staging)
    }

    /// The passes that build the grid of the shot that was started, if it has one.
    pub fn pruning_passes(&self) -> impl Iterator<Item = Pass> + use<> {
        let grid = self.stage.grid.as_ref().filter(|_| self.bound.as_ref().is_some_and(|bound| bound.grid.is_some()));
        (0..grid.map_or(0, Grid::level_count)).map(Pass::Prune)
    }

    /// The passes that draw a shot at full quality, once its grid is built.
    pub fn finishing_passes(shot: &Shot) -> impl Iterator<Item = Pass> + use<> {
        let has_edges = shot.setup.render.aa > 1 && shot.way != Way::Plain && !shot.layer.is_pass();
        [Pass::Fine].into_iter().chain(has_edges.then_some(Pass::Edges))
    }

    /// Whether a pass's size is unknown until those before it have run.
    pub fn is_counted_late(&self, pass: Pass) -> bool {
        matches!((pass, &self.stage.grid), (Pass::Prune(depth), Some(grid)) if grid.is_counted_late(depth))
    }

    /// Finds such a pass's size, and gives the most workgroups that can run at once.
    pub fn count(&mut self, pass: Pass) -> Result<u32, RenderError> {
        match (pass, &mut self.stage.grid) {
            (Pass::Prune(depth), Some(grid)) => grid.count(depth),
            _ => Ok(u32::MAX),
        }
    }

    pub fn group_count(&self, pass: Pass) -> u32 {
        match pass {
            Pass::Prune(depth) => self.stage.grid.as_ref().map_or(0, |grid| grid.group_count(depth)),
            Pass::Coarse(size) => tile_count(size),
            Pass::Fine | Pass::Edges => tile_count(self.film.size),
        }
    }

    /// Submits chunks that all have the same resolution.
    pub fn submit(&mut self, chunks: &[Chunk]) {
        let (Some(bound), Some(staged)) = (&self.bound, &self.stage.staged) else { return };
        let coarse =
            chunks.iter().find_map(|chunk| if let Pass::Coarse(size) = chunk.pass { Some(size) } else { None });
        self.stage.aim(coarse.unwrap_or(bound.shot.size));
        let pipelines = staged.pipelines.clone();
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let mut compute = encoder.begin_compute_pass(&Default::default());
        for chunk in chunks {
            match chunk.pass {
                Pass::Prune(depth) => self.prune(&mut compute, &pipelines, chunk, depth),
                _ => self.draw(&mut compute, &pipelines, chunk),
            };
        }
        drop(compute);
        let has_pruned = chunks.iter().any(|chunk| matches!(chunk.pass, Pass::Prune(_)));
        if let Some(grid) = self.stage.grid.as_ref().filter(|_| has_pruned) {
            grid.copy_counters(&mut encoder);
        }
        self.jobs.submit(&self.gpu, encoder);
        self.stage.outdated = None;
    }

    fn prune(
        &mut self,
        compute: &mut wgpu::ComputePass,
        pipelines: &Pipelines,
        chunk: &Chunk,
        depth: usize,
    ) -> Option<()> {
        let (bound, grid) = (self.bound.as_ref()?, self.stage.grid.as_mut()?);
        let job = self.jobs.push(grid.job(depth, chunk.groups.start, chunk.stride));
        compute.set_pipeline(pipelines.prune.as_ref()?);
        compute.set_bind_group(0, &bound.scene, &[]);
        compute.set_bind_group(1, &bound.grid.as_ref()?[1], &[job]);
        compute.dispatch_workgroups(chunk.groups.len() as u32, 1, 1);
        Some(())
    }

    fn draw(&mut self, compute: &mut wgpu::ComputePass, pipelines: &Pipelines, chunk: &Chunk) -> Option<()> {
        let (bound, film) = (self.bound.as_ref()?, &mut self.film);
        let (mode, size) = match chunk.pass {
            Pass::Coarse(size) => (Job::COARSE, size),
            Pass::Edges => (Job::EDGES, film.size),
            _ => (Job::FINE, film.size),
        };
        film.turn ^= u32::from(mode == Job::EDGES);
        let job = self.jobs.push(Job {
            origin: bound.origin,
            size,
            first_tile: chunk.groups.start,
            tile_count: chunk.groups.len() as u32,
            tile_stride: chunk.stride,
            mode,
            rays_per_edge: bound.shot.setup.render.aa.pow(2),
            bend: if bound.shot.way == Way::Unpruned { -1.0 } else { Job::BEND },
            fineness: if bound.shot.way == Way::Unpruned { 0.2 } else { 1.0 },
            layer: bound.shot.layer as u32,
            turn: film.turn,
            test_loop: if self.gpu.is_software() { 3 } else { 0 },
        });
        let ([find_edges, stretch], tiles) = (&self.finishing, chunk.groups.len() as u32);
        let finish = |compute: &mut wgpu::ComputePass, pipeline, groups: UVec2| {
            compute.set_pipeline(pipeline);
            compute.set_bind_group(0, &film.launch_group, &[]);
            compute.dispatch_workgroups(groups.x, groups.y, 1);
        };
        compute.set_bind_group(1, &film.group, &[job]);
        if mode == Job::EDGES {
            finish(compute, find_edges, UVec2::new(tiles.div_ceil(8), 1));
        }
        compute.set_pipeline(&pipelines.draw);
        compute.set_bind_group(0, &bound.scene, &[]);
        compute.set_bind_group(2, bound.grid.as_ref().map(|[drawing, _]| drawing), &[]);
        match mode {
            Job::EDGES => compute.dispatch_workgroups_indirect(&film.launch, 12 * u64::from(film.turn)),
            _ => compute.dispatch_workgroups(tiles, 1, 1),
        }
        if mode == Job::COARSE && chunk.groups.end == tile_count(size) {
            finish(compute, stretch, film.size.map(|pixels| pixels.div_ceil(8)));
        }
        Some(())
    }
}
