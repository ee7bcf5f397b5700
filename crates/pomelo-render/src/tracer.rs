//! The passes that make a picture, and how each is encoded.

use std::ops::Range;

use glam::UVec2;

use crate::film::{Film, Job, tile_count};
use crate::grid::Grid;
use crate::layouts::{Jobs, Layouts};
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

    /// Gets ready for a shot, and gives the passes that build its grid. None while it has no pipeline.
    pub fn start(&mut self, shot: &Shot, window: Window, waits: bool) -> Result<Option<Vec<Pass>>, RenderError> {
        let staging = self.stage.load(shot, waits)?;
        if let Staging::Compiling = staging {
            return Ok(None);
        }
        if self.film.size != window.size {
            self.film = Film::new(&self.gpu, &self.layouts, &self.jobs, window.size);
        }
        let grid =
            self.stage.grid.as_ref().filter(|_| self.stage.staged.as_ref().is_some_and(|staged| staged.uses_grid()));
        self.bound = Some(Bound {
            shot: shot.clone(),
            origin: window.origin,
            scene: self.stage.bind(&self.layouts),
            grid: grid.map(|grid| grid.bind(&self.layouts, &self.jobs)),
        });
        let levels = grid.filter(|_| matches!(staging, Staging::Loaded)).map_or(0, Grid::level_count);
        Ok(Some((0..levels).map(Pass::Prune).collect()))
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
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let film = &self.film;
        for Chunk { pass, groups, stride } in chunks.iter().cloned() {
            let mode = match (pass, &self.stage.grid, &bound.grid, &staged.pipelines.prune) {
                (Pass::Prune(depth), Some(grid), Some([_, pruning]), Some(pipeline)) => {
                    grid.split(&mut encoder, &mut self.jobs, (depth, groups, stride), |compute, job| {
                        compute.set_pipeline(pipeline);
                        compute.set_bind_group(0, &bound.scene, &[]);
                        compute.set_bind_group(1, pruning, &[job]);
                    });
                    continue;
                }
                (Pass::Prune(_), ..) => continue,
                (Pass::Coarse(_), ..) => Job::COARSE,
                (Pass::Fine, ..) => Job::FINE,
                (Pass::Edges, ..) => Job::EDGES,
            };
            let (size, rays_per_edge) = (coarse.unwrap_or(film.size), bound.shot.setup.render.aa.pow(2));
            let job = self.jobs.push(Job {
                origin: bound.origin,
                size,
                first_tile: groups.start,
                tile_stride: stride,
                mode,
                rays_per_edge,
                bend: if bound.shot.way == Way::Unpruned { -1.0 } else { Job::BEND },
                layer: bound.shot.layer as u32,
            });
            if pass == Pass::Edges {
                encoder.clear_buffer(&film.edges, 0, Some(4));
                encoder.clear_buffer(&film.launch, 0, None);
            }
            let mut compute = encoder.begin_compute_pass(&Default::default());
            compute.set_bind_group(1, &film.group, &[job]);
            let finish = |compute: &mut wgpu::ComputePass, which: usize, groups: UVec2| {
                compute.set_pipeline(&self.finishing[which]);
                compute.set_bind_group(0, &film.launch_group, &[]);
                compute.dispatch_workgroups(groups.x, groups.y, 1);
            };
            if pass == Pass::Edges {
                finish(&mut compute, 0, UVec2::new(groups.len() as u32, 1));
            }
            compute.set_pipeline(&staged.pipelines.draw);
            compute.set_bind_group(0, &bound.scene, &[]);
            compute.set_bind_group(2, bound.grid.as_ref().map(|[drawing, _]| drawing), &[]);
            match pass {
                Pass::Edges => compute.dispatch_workgroups_indirect(&film.launch, 0),
                _ => compute.dispatch_workgroups(groups.len() as u32, 1, 1),
            }
            if mode == Job::COARSE && groups.end == tile_count(size) {
                finish(&mut compute, 1, film.size.map(|pixels| pixels.div_ceil(8)));
            }
        }
        self.jobs.submit(&self.gpu, encoder);
    }
}
