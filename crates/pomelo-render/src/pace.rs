//! Cuts passes into submissions of a given length, from how long the last ones took.

use std::collections::{HashMap, VecDeque};
use std::time::{Duration, Instant};

use glam::UVec2;

use crate::grid::Grid;
use crate::stage::Staging;
use crate::tracer::{Chunk, Pass, Tracer};
use crate::{Gpu, RenderError};

/// The most workgroups that one dispatch can have along an axis.
const MOST_GROUPS: u32 = 65_535;

/// After a submission this long, a picture that will be refused is refused at once.
const SUSPICIOUS_SECONDS: f32 = 0.2;

/// A pass, and how far it has got.
struct Progress {
    pass: Pass,
    done: u32,
    stride: u32,
    most_at_once: u32,
}

#[derive(Default)]
pub struct Pace {
    queue: VecDeque<Progress>,
    /// Seconds for each workgroup.
    costs: HashMap<Pass, f32>,
    /// The length of the tape that the costs were measured on.
    weight: usize,
}

/// Coarse tiles cost what fine ones do.
fn cost_key(pass: Pass) -> Pass {
    if let Pass::Coarse(_) = pass { Pass::Fine } else { pass }
}

/// Fewer workgroups than this leave the device idle, and take no less time.
fn least_groups(gpu: &Gpu) -> u32 {
    match gpu.info.device_type {
        wgpu::DeviceType::Cpu => 16,
        wgpu::DeviceType::DiscreteGpu => 1024,
        _ => 128,
    }
}

/// A stride that visits each of `count` places once, spread evenly. Its product with any of them fits in 32 bits.
fn scattering(count: u32) -> u32 {
    let is_coprime =
        |stride: &u32| (2..=*stride).all(|factor| !stride.is_multiple_of(factor) || !count.is_multiple_of(factor));
    (1..=(count as f32 * 0.382).min(4001.0) as u32).rev().find(is_coprime).unwrap_or(1)
}

impl Pace {
    /// Drops the last picture's passes. New shapes need their grid built, and kept ones may need it finished.
    pub fn begin(&mut self, tracer: &Tracer, staging: Staging) {
        let weight = tracer.stage.weight();
        if weight > 2 * self.weight + 8 || self.weight > 2 * weight + 8 {
            (self.costs, self.weight) = (HashMap::new(), weight);
        }
        self.queue.retain(|progress| staging == Staging::Kept && matches!(progress.pass, Pass::Prune(_)));
        self.add(tracer.pruning_passes().filter(|_| staging == Staging::Loaded));
    }

    /// A coarse picture goes ahead of the grid's sparse levels, which it can do without.
    pub fn add(&mut self, passes: impl IntoIterator<Item = Pass>) {
        for pass in passes {
            let is_needed = |earlier: &Progress| match (pass, earlier.pass) {
                (Pass::Coarse(_), Pass::Prune(depth)) => !Grid::is_sparse(depth),
                _ => true,
            };
            self.queue.insert(
                self.queue.partition_point(is_needed),
                Progress { pass, done: 0, stride: 1, most_at_once: MOST_GROUPS },
            );
        }
    }

    pub fn remaining(&self) -> impl Iterator<Item = Pass> {
        self.queue.iter().map(|progress| progress.pass)
    }

    pub fn groups_left(&self, tracer: &Tracer) -> u32 {
        self.queue.iter().map(|progress| tracer.group_count(progress.pass) - progress.done).sum()
    }

    pub fn is_done(&self) -> bool {
        self.queue.is_empty()
    }

    /// The size of a picture that can be traced in the time given, unless the full size can.
    pub fn coarse_size(&self, full: UVec2, time: Duration, gpu: &Gpu) -> Option<UVec2> {
        let affordable = self.costs.get(&Pass::Fine).map_or(0.0, |cost| time.as_secs_f32() / cost);
        let pixels = 64.0 * affordable.max(least_groups(gpu).max(150) as f32);
        let scale = (pixels / full.element_product() as f32).sqrt();
        (scale < 0.8).then(|| (full.as_vec2() * scale).as_uvec2().max(UVec2::ONE))
    }

    /// Makes one submission that should take about `time`, and waits for it.
    pub fn step(&mut self, tracer: &mut Tracer, time: Duration) -> Result<(), RenderError> {
        let (mut chunks, mut expected) = (Vec::new(), 0.0);
        while let Some(progress) = self.queue.front_mut() {
            if progress.done == 0 && tracer.is_counted_late(progress.pass) {
                if !chunks.is_empty() {
                    break;
                }
                progress.most_at_once = tracer.count(progress.pass)?.min(MOST_GROUPS);
                if tracer.group_count(progress.pass) == 0 {
                    self.queue.pop_front();
                    continue;
                }
            }
            let (total, cost) = (tracer.group_count(progress.pass), self.costs.get(&cost_key(progress.pass)));
            let affordable = cost.map_or(0, |cost| ((time.as_secs_f32() - expected) / cost) as u32);
            let left = total - progress.done;
            if affordable < left && !chunks.is_empty() {
                break;
            }
            let count = affordable.max(least_groups(&tracer.gpu)).min(progress.most_at_once).min(left);
            if progress.done == 0 && count < left {
                progress.stride = scattering(total);
            }
            chunks.push(Chunk {
                pass: progress.pass,
                groups: progress.done..progress.done + count,
                stride: progress.stride,
            });
            progress.done += count;
            expected += cost.map_or(0.0, |cost| cost * count as f32);
            let stands_alone = cost.is_none() || matches!(progress.pass, Pass::Coarse(_));
            if count == left {
                self.queue.pop_front();
            }
            if count < left || stands_alone {
                break;
            }
        }
        if chunks.is_empty() {
            return Ok(());
        }
        let start = Instant::now();
        tracer.submit(&chunks);
        tracer.gpu.wait()?;
        let taken = start.elapsed().as_secs_f32().max(1e-6);
        for chunk in &chunks {
            let first_guess = taken / chunk.groups.len().max(1) as f32;
            // A few cheap workgroups say little about the rest, so the estimate falls slowly.
            let corrected = |cost: &mut f32| *cost *= (taken / expected).max(0.25);
            self.costs.entry(cost_key(chunk.pass)).and_modify(corrected).or_insert(first_guess);
        }
        let may_be_cut_short = tracer.gpu.is_software() || !tracer.stage.is_light();
        if may_be_cut_short && (self.is_done() || taken > SUSPICIOUS_SECONDS) {
            tracer.film.check_rays_cut_short(&tracer.gpu)?;
        }
        Ok(())
    }
}
