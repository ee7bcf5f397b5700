struct Material {
    id: f32,
    color: vec3f,
    roughness: f32,
    metal: f32,
    emission: f32,
}

// What the scene is like at a point. A ray can go `step` in any direction without crossing the surface.
struct Sample {
    distance: f32,
    step: f32,
    material: Material,
}

// The material where two shapes meet, given the share of the second.
fn blend(a: Material, b: Material, share: f32) -> Material {
    if share > 0.5 {
        return b;
    }
    return a;
}

fn tinted(material: Material, color: vec3f) -> Material {
    return Material(material.id, saturate(color), material.roughness, material.metal, material.emission);
}
