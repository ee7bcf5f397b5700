fn value(p: vec3f, seed: f32) -> vec3f { return p * noise_at(p, seed); }
