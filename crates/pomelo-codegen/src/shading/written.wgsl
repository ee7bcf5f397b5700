// The distance, and the safe step.
fn clearance(p: vec3f) -> vec2f {
    let here = scene(p);
    return vec2f(here.distance, here.step);
}

fn safe_step(p: vec3f) -> f32 {
    return scene(p).step;
}

fn distance_at(p: vec3f) -> f32 {
    return scene(p).distance;
}

fn material_at(p: vec3f) -> Material {
    return scene(p).material;
}

// The distance, and the material id.
fn map(p: vec3f) -> vec2f {
    let here = scene(p);
    return vec2f(here.distance, here.material.id);
}

// One triangle that covers the screen.
@vertex
fn vs_main(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(select(-1.0, 3.0, index == 1u), select(-1.0, 3.0, index == 2u), 0.0, 1.0);
}

// The colour is sRGB already, so draw to a format that does not encode it again, such as rgba8unorm.
@fragment
fn fs_main(@builtin(position) place: vec4f) -> @location(0) vec4f {
    return vec4f(pixel_color(floor(place.xy)), 1.0);
}
