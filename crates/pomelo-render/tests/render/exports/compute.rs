//! Runs a compute shader in any of the three languages over one buffer. glslang compiles GLSL and HLSL.

use std::process::Command;
use std::sync::LazyLock;

use glam::Vec4;
use pomelo_codegen::Target;
use wgpu::BufferUsages;
use wgpu::util::DeviceExt;

/// One that takes SPIR-V as it is, so that naga has no part in it.
static DEVICE: LazyLock<(wgpu::Device, wgpu::Queue)> = LazyLock::new(|| {
    let backends = wgpu::Backends::VULKAN;
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends,
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let wanted =
        wgpu::DeviceDescriptor { required_features: wgpu::Features::PASSTHROUGH_SHADERS, ..Default::default() };
    pollster::block_on(adapter.request_device(&wanted)).unwrap()
});

fn spirv(target: Target, source: &str) -> Vec<u32> {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    std::fs::write(folder.path().join("source.comp"), source).unwrap();
    let mut glslang = Command::new("glslangValidator");
    glslang.current_dir(&folder).args(["-V", "source.comp"]);
    if target == Target::Hlsl {
        glslang.args(["-D", "-e", "main"]);
    }
    let output = glslang.output().expect("glslang-tools is installed");
    assert!(output.status.success(), "in {:?}: {}", folder.keep(), String::from_utf8_lossy(&output.stdout));
    bytemuck::pod_collect_to_vec(&std::fs::read(folder.path().join("comp.spv")).unwrap())
}

/// Runs `main` this many times, with `data` at binding 0.
pub fn run(target: Target, source: &str, data: &[Vec4], count: usize) -> Vec<Vec4> {
    let (device, queue) = &*DEVICE;
    let module = match target {
        Target::WgslLib => device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        }),
        // SAFETY: glslang has compiled it, and it stays inside its buffer.
        _ => unsafe {
            device.create_shader_module_passthrough(wgpu::ShaderModuleDescriptorPassthrough {
                entry_points: vec![wgpu::PassthroughShaderEntryPoint {
                    name: "main".into(),
                    workgroup_size: (1, 1, 1),
                }]
                .into(),
                spirv: Some(spirv(target, source).into()),
                ..Default::default()
            })
        },
    };
    let storage = wgpu::BufferBindingType::Storage { read_only: false };
    let ty = wgpu::BindingType::Buffer { ty: storage, has_dynamic_offset: false, min_binding_size: None };
    let entries = [wgpu::BindGroupLayoutEntry { binding: 0, visibility: wgpu::ShaderStages::COMPUTE, ty, count: None }];
    let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
    let layouts = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(&layout)], ..Default::default() };
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: Some(&device.create_pipeline_layout(&layouts)),
        module: &module,
        entry_point: Some("main"),
        compilation_options: Default::default(),
        cache: None,
    });
    let [buffer, read] =
        [BufferUsages::STORAGE | BufferUsages::COPY_SRC, BufferUsages::MAP_READ | BufferUsages::COPY_DST].map(
            |usage| {
                device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                    label: None,
                    contents: bytemuck::cast_slice(data),
                    usage,
                })
            },
        );
    let entries = [wgpu::BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() }];
    let group =
        device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &layout, entries: &entries });
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.dispatch_workgroups(count as u32, 1, 1);
    drop(pass);
    encoder.copy_buffer_to_buffer(&buffer, 0, &read, 0, None);
    queue.submit([encoder.finish()]);
    let (sender, mapped) = std::sync::mpsc::channel();
    read.map_async(wgpu::MapMode::Read, .., move |result| sender.send(result).unwrap());
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    mapped.recv().unwrap().unwrap();
    bytemuck::pod_collect_to_vec(&read.get_mapped_range(..).unwrap())
}
