fn modify(a: f32, p: vec2f) -> f32 { return abs(a) - 0.1 * fract(p.x); }
