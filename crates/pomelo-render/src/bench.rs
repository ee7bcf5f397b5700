//! Timing, as `pomelo bench` reports it.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::UVec2;
use pomelo_field::Program;

use crate::still::{SUBMISSION, check_size};
use crate::tracer::{Chunk, Pass, Tracer, Window};
use crate::{RenderError, Renderer, Shot, Way};

/// Medians, in milliseconds.
#[derive(Clone, Debug)]
pub struct Timings {
    /// From nothing to the first finished picture, compiling included.
    pub first_picture_ms: f64,
    /// A finished picture, with no pixel kept from an earlier one.
    pub frame_ms: f64,
    /// What is added to a frame when every primitive has moved: all the numbers packed and sent, and the grid built.
    pub full_update_ms: f64,
    /// From a changed scene to its finished picture: lowering, the update and the frame.
    pub edit_ms: f64,
    /// All but the picture's own buffers.
    pub gpu_memory_mb: f64,
    /// Each pass on its own.
    pub passes: Vec<(String, f64)>,
}

/// Runs `work` for a third of a second, in which a GPU reaches its full clock, and at least three times.
fn median_ms(mut work: impl FnMut() -> Result<(), RenderError>) -> Result<f64, RenderError> {
    let (mut times, begun) = (Vec::new(), Instant::now());
    while times.len() < 3 || begun.elapsed() < Duration::from_millis(333) {
        let start = Instant::now();
        work()?;
        times.push(start.elapsed());
    }
    times.sort();
    Ok(times[times.len() / 2].as_secs_f64() * 1e3)
}

impl Renderer {
    pub fn bench(&mut self, shot: &Shot) -> Result<Timings, RenderError> {
        check_size(shot.size, 4096)?;
        let window = Window { origin: UVec2::ZERO, size: shot.size };
        let start = Instant::now();
        self.draw(shot, window, &mut |_| ControlFlow::Continue(()))?;
        let first_picture_ms = start.elapsed().as_secs_f64() * 1e3;

        let drawing: Vec<_> = Tracer::finishing_passes(shot).collect();
        let frame_ms = self.time_passes(&drawing)?;
        let mut passes = Vec::new();
        for pass in drawing {
            passes.push((format!("{pass:?}"), self.time_passes(&[pass])?));
        }
        let full_update_ms = median_ms(|| {
            self.forget();
            // The program keeps its frame, so the work of a new one is done here.
            std::hint::black_box(shot.program.at(shot.time)?);
            self.tracer.start(shot, window, true)?;
            // Numbers are sent with a submission, and a scene with no grid makes none.
            self.tracer.gpu.queue.submit([]);
            self.run(&self.tracer.pruning_passes().collect::<Vec<_>>())
        })?;
        let edit_ms = self.time_edit(shot)?;
        self.forget();
        self.tracer.start(shot, window, true)?;
        for pass in self.tracer.pruning_passes() {
            self.run(&[])?;
            let start = Instant::now();
            self.run(&[pass])?;
            passes.push((format!("{pass:?}"), start.elapsed().as_secs_f64() * 1e3));
        }
        let gpu_memory_mb = self.tracer.stage.bytes() as f64 / f64::from(1 << 20);
        Ok(Timings { first_picture_ms, frame_ms, full_update_ms, edit_ms, gpu_memory_mb, passes })
    }

    /// From a changed scene to its finished picture.
    fn time_edit(&mut self, shot: &Shot) -> Result<f64, RenderError> {
        median_ms(|| {
            let program = Arc::new(Program::lower(&shot.program.scene)?);
            let edited = Shot { way: shot.way, ..Shot::new(program, shot.time, shot.size)? };
            self.draw(&edited, Window { origin: UVec2::ZERO, size: shot.size }, &mut |_| ControlFlow::Continue(()))
        })
    }

    /// The same for an edit that needs a new shader, whose first picture is the general interpreter's. A software GPU
    /// has none.
    pub fn rewire_ms(&mut self, shot: &Shot) -> Result<Option<f64>, RenderError> {
        let has_stand_in = !self.tracer.gpu.is_software();
        has_stand_in.then(|| self.time_edit(&Shot { way: Way::General, ..shot.clone() })).transpose()
    }

    /// The percentage of pixels that are more than 8/255 off the converged picture: `Way::Unpruned`, with steps to spare.
    /// For a long tape, it is judged from a sample of squares: one in 17 at 5,000 shapes.
    pub fn percent_off(&mut self, shot: &Shot) -> Result<f64, RenderError> {
        const SQUARE: u32 = 64;
        let (picture, mut exact) = (self.still(shot)?, Shot { way: Way::Unpruned, ..shot.clone() });
        exact.setup.render.max_steps = exact.setup.render.max_steps.max(4096);
        let (squares, weight) = (shot.size.map(|side| side.div_ceil(SQUARE)), self.tracer.stage.weight());
        let windows = match weight > 1000 {
            false => vec![Window { origin: UVec2::ZERO, size: shot.size }],
            true => (weight as u32 / 600..squares.element_product())
                .step_by((weight / 300) | 1)
                .map(|index| UVec2::new(index % squares.x, index / squares.x) * SQUARE)
                .map(|origin| Window { origin, size: (shot.size - origin).min(UVec2::splat(SQUARE)) })
                .collect(),
        };
        let (mut off, mut all) = (0, 0);
        for window in windows {
            self.draw(&exact, window, &mut |_| ControlFlow::Continue(()))?;
            for (x, y, right) in self.tracer.gpu.read(self.texture().texture())?.enumerate_pixels() {
                let found = picture[(window.origin.x + x, window.origin.y + y)];
                off += u32::from(found.0.iter().zip(right.0).any(|(found, right)| found.abs_diff(right) > 8));
                all += 1;
            }
        }
        Ok(100.0 * f64::from(off) / f64::from(all.max(1)))
    }

    fn run(&mut self, passes: &[Pass]) -> Result<(), RenderError> {
        self.tracer.film.forget_rays_cut_short(&self.tracer.gpu);
        self.pace.add(passes.iter().copied());
        while !self.pace.is_done() {
            self.pace.step(&mut self.tracer, SUBMISSION)?;
        }
        self.tracer.gpu.wait()
    }

    /// Quick passes are timed four at a time, as a viewport would queue them, so that the wait is not what is timed.
    fn time_passes(&mut self, passes: &[Pass]) -> Result<f64, RenderError> {
        let alone = median_ms(|| self.run(passes))?;
        let whole = |&pass: &Pass| Chunk { pass, groups: 0..self.tracer.group_count(pass), stride: 1 };
        let chunks: Vec<_> = passes.iter().map(whole).cycle().take(4 * passes.len()).collect();
        if alone > 25.0 || chunks.iter().any(|chunk| chunk.groups.end > u16::MAX.into()) {
            return Ok(alone);
        }
        let four = median_ms(|| {
            self.tracer.submit(&chunks);
            self.tracer.gpu.wait()
        });
        Ok(four? / 4.0)
    }
}
