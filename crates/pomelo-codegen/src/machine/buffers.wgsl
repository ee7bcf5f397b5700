struct Frame {
    resolution: vec2f,
    // Where the table starts in `code`.
    table: f32,
    // The place in the palette of the one material that the whole scene has, or a negative number.
    only_material: f32,
    settings: array<vec4f, SETTING_COUNT>,
    // The gradient and the distance at the origin of the one plane that is all there is outside the box, or zero.
    floor: vec4f,
    // Outside this box, the other shapes are at least `fence_rate` times as far as it is. That is 0 if unknown.
    fence_low: vec3f,
    fence_rate: f32,
    fence_high: vec3f,
    // The heaviest instruction, the whole tape, one copy in a loop, and all that a ray may do. See work.wgsl.
    work: vec4f,
    // The grid's normal and spacing, and the section's normal and offset. Each is zero while it is off.
    ground: vec4f,
    section: vec4f,
    ground_is_behind: f32,
    inspection: f32,
    contour_spacing: f32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<uniform> numbers: array<vec4f, NUMBER_COUNT>;
// The palette, two words for each material. Then the table, then the machine's records.
@group(0) @binding(2) var<storage, read> code: array<vec4u>;

fn material(place: f32) -> Material {
    let first = bitcast<vec4f>(code[2u * u32(place)]);
    let second = bitcast<vec4f>(code[2u * u32(place) + 1u]);
    return Material(first.w, first.rgb, second.x, second.y, second.z);
}

// Place 0 leaves the material as it is.
fn painted(under: Material, place: f32) -> Material {
    if place == 0.0 {
        return under;
    }
    return material(place);
}

fn table_row(i: i32) -> vec4f {
    return bitcast<vec4f>(code[u32(frame.table) + u32(i)]);
}

fn material_at(p: vec3f) -> Material {
    if frame.only_material >= 0.0 {
        return material(frame.only_material);
    }
    return find_material(p);
}

fn camera_axes() -> mat3x3f {
    return mat3x3f(RIGHT, UP, FORWARD);
}
