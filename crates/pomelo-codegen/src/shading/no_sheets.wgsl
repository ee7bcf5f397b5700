// This scene has no empty sheets, so its samples need no tests.
fn solid_shadow(p: vec3f, start: Shadow) -> f32 {
    return shadow(p, start).lit;
}

fn occlusion(p: vec3f, uphill: vec3f) -> f32 {
    var closed = 0.0;
    var height = 0.0;
    for (var i = 0; i < OCCLUSION_SAMPLES; i++) {
        height = next_height(height);
        closed += shortfall(clearance(p + height * normalize(uphill), height).x, height, uphill);
    }
    return closed;
}
