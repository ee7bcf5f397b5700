// The signed distance to the surface, which is negative inside.
fn distance_at(p: vec3f) -> f32 {
    return scene(p).distance;
}

// How far a ray can go without crossing the surface. March by this: twists and noise overstate the distance.
fn safe_step(p: vec3f) -> f32 {
    return scene(p).step;
}

// The material id.
fn map(p: vec3f) -> i32 {
    return i32(scene(p).material.id);
}

// The sRGB colour, roughness, metal and emission, which fade across smooth blends.
fn material_at(p: vec3f) -> Material {
    return scene(p).material;
}
