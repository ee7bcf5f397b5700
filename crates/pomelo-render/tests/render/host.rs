//! Runs an exported module with nothing but wgpu, as a user's own program would.

use glam::{Vec3, Vec4};
use image::RgbaImage;
use pomelo_render::Shot;
use wgpu::BufferUsages;
use wgpu::util::DeviceExt;

use crate::GPU;

fn buffer(numbers: &[f32], usage: BufferUsages) -> wgpu::Buffer {
    GPU.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents: bytemuck::cast_slice(numbers),
        usage,
    })
}

fn bind(layout: &wgpu::BindGroupLayout, buffer: &wgpu::Buffer) -> wgpu::BindGroup {
    let entries = [wgpu::BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() }];
    GPU.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

/// A table that the software GPU would take minutes to compile, and that is therefore given to it in a buffer.
pub fn long_table(shot: &Shot) -> &[Vec4] {
    if shot.program.table.len() > 64 { &shot.program.table } else { &[] }
}

/// The shot's export with `more` after it, and its uniform.
fn exported(shot: &Shot, more: &str) -> (wgpu::ShaderModule, wgpu::Buffer) {
    let mut text = pomelo_codegen::wgsl(&shot.program, &shot.setup).unwrap().text + more;
    let mut numbers = vec![shot.size.x as f32, shot.size.y as f32, shot.time];
    numbers.extend(shot.program.scene.parameters.values().map(|parameter| parameter.value));
    numbers.resize(numbers.len().next_multiple_of(4), 0.0);
    if let table @ [_, ..] = long_table(shot) {
        let field = format!("    Rows: array<vec4f, {}>,\n}}\n\n@group(0)", table.len());
        text = text.replacen("}\n\n@group(0)", &field, 1).replace("return TABLE[i];", "return frame.Rows[i];");
        numbers.extend(table.iter().flat_map(Vec4::to_array));
    }
    let source = wgpu::ShaderSource::Wgsl(text.into());
    (
        GPU.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        buffer(&numbers, BufferUsages::UNIFORM),
    )
}

/// Draws with `vs_main` and `fs_main`.
pub fn draw(shot: &Shot) -> RgbaImage {
    let ((module, uniform), format) = (exported(shot, ""), wgpu::TextureFormat::Rgba8Unorm);
    let pipeline = GPU.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: Some("vs_main"),
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: Some("fs_main"),
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let texture = GPU.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: shot.size.x, height: shot.size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    });
    let view = texture.create_view(&Default::default());
    let target = wgpu::RenderPassColorAttachment {
        view: &view,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    let mut encoder = GPU.device.create_command_encoder(&Default::default());
    let mut pass = encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(target)], ..Default::default() });
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &bind(&pipeline.get_bind_group_layout(0), &uniform), &[]);
    pass.draw(0..3, 0..1);
    drop(pass);
    GPU.queue.submit([encoder.finish()]);
    GPU.read(&texture).unwrap()
}

/// What `map` gives at each point.
pub fn map(shot: &Shot, points: &[Vec3]) -> Vec<[f32; 2]> {
    let entry = "@group(1) @binding(0) var<storage, read_write> probed: array<vec4f>;
        @compute @workgroup_size(1) fn probe_all(@builtin(global_invocation_id) id: vec3u) {
            probed[id.x] = vec4f(map(probed[id.x].xyz), frame.resolution);
        }";
    let (module, uniform) = exported(shot, entry);
    let pipeline = GPU.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &module,
        entry_point: Some("probe_all"),
        compilation_options: Default::default(),
        cache: None,
    });
    let numbers: Vec<_> = points.iter().flat_map(|point| point.extend(0.0).to_array()).collect();
    let probed = buffer(&numbers, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
    let read = buffer(&numbers, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
    let mut encoder = GPU.device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &bind(&pipeline.get_bind_group_layout(0), &uniform), &[]);
    pass.set_bind_group(1, &bind(&pipeline.get_bind_group_layout(1), &probed), &[]);
    pass.dispatch_workgroups(points.len() as u32, 1, 1);
    drop(pass);
    encoder.copy_buffer_to_buffer(&probed, 0, &read, 0, None);
    GPU.queue.submit([encoder.finish()]);
    let (sender, mapped) = std::sync::mpsc::channel();
    read.map_async(wgpu::MapMode::Read, .., move |result| sender.send(result).unwrap());
    GPU.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    mapped.recv().unwrap().unwrap();
    let bytes = read.get_mapped_range(..).unwrap();
    bytemuck::cast_slice::<_, [f32; 4]>(&bytes).iter().map(|result| [result[0], result[1]]).collect()
}
