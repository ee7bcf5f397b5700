//! Shader text to a pipeline, at once or on another thread.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Instant;

use crate::{Gpu, RenderError};

pub fn pipeline(
    gpu: &Gpu,
    text: &str,
    entry: &str,
    groups: &[wgpu::BindGroupLayout],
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
        let groups: Vec<_> = groups.iter().map(Some).collect();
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

/// A pipeline that is ready, or will be.
#[derive(Clone, Default)]
pub struct Pending(Arc<OnceLock<Result<wgpu::ComputePipeline, RenderError>>>);

impl Pending {
    /// It never queues behind another, which may take seconds.
    pub fn start(build: impl FnOnce() -> Result<wgpu::ComputePipeline, RenderError> + Send + 'static) -> Self {
        let pending = Self::default();
        let result = pending.0.clone();
        let task = move || {
            let built = catch_unwind(AssertUnwindSafe(build));
            result.get_or_init(|| built.unwrap_or_else(|_| Err(RenderError::device("the shader compiler crashed"))));
        };
        let idle = idle_threads().pop_first().map(|(_, thread)| thread);
        match idle.map_or_else(new_thread, Ok) {
            Ok(thread) => thread.send(Box::new(task)).expect("these threads never end"),
            Err(error) => _ = pending.0.get_or_init(|| Err(RenderError::device(error))),
        }
        pending
    }

    pub fn is_ready(&self) -> bool {
        self.0.get().is_some()
    }

    pub fn wait(&self) -> Result<wgpu::ComputePipeline, RenderError> {
        self.0.wait().clone()
    }
}

type Thread = Sender<Box<dyn FnOnce() + Send>>;

/// By age. They are used again, because wgpu keeps something for every thread that has checked for errors, and the
/// oldest first, because the allocator holds on to what each thread has once needed.
fn idle_threads() -> MutexGuard<'static, BTreeMap<Instant, Thread>> {
    static IDLE: Mutex<BTreeMap<Instant, Thread>> = Mutex::new(BTreeMap::new());
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn new_thread() -> std::io::Result<Thread> {
    let (thread, tasks): (Thread, _) = channel();
    let (itself, born) = (thread.clone(), Instant::now());
    // Drivers recurse deeply on long shaders.
    std::thread::Builder::new().name("shader compiler".into()).stack_size(256 << 20).spawn(move || {
        for task in tasks {
            task();
            idle_threads().insert(born, itself.clone());
        }
    })?;
    Ok(thread)
}
