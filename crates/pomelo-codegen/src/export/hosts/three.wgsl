// Where the line of sight through a place on the screen is at the depth `slid`, and how it goes on for each unit of depth.
// `local_from_view` has its origin at that depth.
fn view_ray(place: vec2f) -> mat2x3f {
    let first = view_from_clip * vec4f(place, -1.0, 1.0);
    let second = view_from_clip * vec4f(place, 0.0, 1.0);
    let near = first.xyz / first.w;
    let along = second.xyz / second.w - near;
    let is_parallel = first.w == second.w;
    let ahead = select(near / -near.z, along / -along.z, is_parallel);
    let start = select(vec3f(0.0), near + near.z * ahead, is_parallel) + slid * vec3f(ahead.xy, 0.0);
    return mat2x3f((local_from_view * vec4f(start, 1.0)).xyz, (local_from_view * vec4f(ahead, 0.0)).xyz);
}

// The colour of a pixel times its coverage, and the depth of the nearest thing in it.
struct Traced {
    color: vec4f,
    depth: f32,
}

// The pixel has its middle at `place` on the screen, which goes from -1 to 1, and is `size` across.
fn traced(place: vec2f, size: vec2f) -> Traced {
    let apart = view_ray(place + vec2f(0.0, size.y)) - view_ray(place);
    let depth_scale = length(local_from_view[2].xyz);
    var result = Traced(vec4f(0.0), 1.0);
    for (var i = 0; i < AA * AA; i++) {
        let sampled = place + (sample_offset(i) - 0.5) * size;
        let sight = view_ray(sampled);
        let ray = Ray(sight[0], normalize(sight[1]), length(apart[0]), length(apart[1]) / depth_scale, -slid * length(sight[1]));
        let hit = trace(ray);
        let color = with_cutaway(shade(ray, hit), hit, 0.5 * vec2f((1.0 + sampled.x) * size.y / size.x, 1.0 - sampled.y));
        if color.a > 0.0 {
            let clip = clip_from_local * vec4f(point_at(ray, hit.t), 1.0);
            result.depth = min(result.depth, 0.5 + 0.5 * clip.z / clip.w);
            result.color += color / f32(AA * AA);
        }
    }
    if is_linear && result.color.a > 0.0 {
        result.color = vec4f(linear_light(result.color.rgb / result.color.a), 1.0) * result.color.a;
    }
    return result;
}
