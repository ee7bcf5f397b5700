// How much of a pixel the lines at each multiple of `spacing` cover, along each axis.
fn ground_lines(p: vec3f, spacing: f32, footprint: vec3f) -> vec3f {
    return saturate(1.0 - abs(fract(p / spacing + 0.5) - 0.5) * spacing / footprint);
}

// A ray's colour with the grid, which lies over it or under it.
fn with_ground(color: vec4f, ray: Ray, hit: Hit) -> vec4f {
    let normal = frame.ground.xyz;
    let rate = dot(ray.direction, normal);
    if abs(rate) < 1e-5 {
        return color;
    }
    let t = -dot(ray.origin, normal) / rate;
    if t < ray.start && frame.ground_is_behind == 0.0 {
        return color;
    }
    let p = point_at(ray, t);
    let pixel = abs(ray.width + ray.spread * t);
    let slant = ray.direction / rate;
    let footprint = pixel * sqrt(1.0 + slant * slant);

    // Lines fade as they crowd together, so the grid looks alike at any zoom.
    var strength = vec3f(0.0);
    for (var spacing = frame.ground.w; spacing < 200.0 * frame.ground.w; spacing *= 10.0) {
        let clarity = saturate(log2(spacing / (3.5 * footprint)) / 5.5);
        strength = max(strength, ground_lines(p, spacing, footprint) * clarity);
    }
    strength *= 1.0 - normal;
    var lines = vec4f(0.26 * max(strength.x, max(strength.y, strength.z))) * vec4f(0.85, 0.88, 0.95, 1.0);

    // Where one coordinate is zero runs the axis of the other.
    let on_zero = saturate(1.25 - abs(p) / footprint) * (1.0 - normal);
    let along = (on_zero.yzx + on_zero.zxy) * (1.0 - normal);
    let tint = mat3x3f(0.96, 0.36, 0.41, 0.44, 0.82, 0.38, 0.35, 0.62, 1.0) * along / max(along.x + along.y + along.z, 1e-6);
    lines = mix(lines, vec4f(tint, 1.0), 0.55 * max(along.x, max(along.y, along.z)));
    if !ORTHOGRAPHIC {
        lines *= 1.0 - smoothstep(1.0, 3.5, (t - ray.start) / max(distance(EYE, TARGET), abs(dot(EYE, normal))));
    }

    // It shows on a floor that lies in its own plane.
    let is_hidden = hit.found && (hit.t < t - 0.5 * pixel / abs(rate) || frame.ground_is_behind != 0.0);
    return select(lines + (1.0 - lines.a) * color, color + (1.0 - color.a) * lines, is_hidden);
}
