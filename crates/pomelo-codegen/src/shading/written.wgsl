const APPROXIMATES = false;

// The distance, and the safe step. A distance above `enough` need not be exact.
fn clearance(p: vec3f, enough: f32) -> vec2f {
    let here = scene(p);
    return vec2f(here.distance, here.step);
}

// The same for a camera's ray, where a step longer than `enough` need only be safe.
fn room_at(p: vec3f, enough: f32) -> vec2f {
    return clearance(p, enough);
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
