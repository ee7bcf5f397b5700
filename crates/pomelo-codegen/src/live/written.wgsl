// The distance to a loop's box if the loop can be skipped, and otherwise EMPTY. See far_loops.rs.
fn distance_if_far(p: vec3f, enough: f32, low: vec4f, high: vec4f, stretch: f32) -> f32 {
    let least = low.w * length(max(max(low.xyz - p, p - high.xyz), vec3f(0.0)));
    return select(EMPTY, least, least > high.w + enough * stretch);
}

fn sampled(p: vec3f, enough: f32, is_for_a_step: bool) -> vec2f {
    charge_list(EMPTY);
    let here = scene(p, enough);
    return vec2f(here.distance, here.step);
}

fn distance_at(p: vec3f) -> f32 {
    return scene(p, EMPTY).distance;
}

fn find_material(p: vec3f) -> Material {
    return scene(p, 0.0).material;
}
