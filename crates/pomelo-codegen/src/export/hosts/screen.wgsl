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
