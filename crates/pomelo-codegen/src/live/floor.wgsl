// Shortcuts for a model on one plane. They need to know where the plane is now, which an export cannot.
// `HAS_PLANE` leaves them out of other scenes, since a software GPU would run them all the same.
fn has_floor() -> bool {
    return HAS_PLANE && any(frame.floor.xyz != vec3f());
}

fn to_floor(p: vec3f) -> f32 {
    return dot(frame.floor, vec4f(p, 1.0));
}

// A ray that misses the box can meet only the floor.
fn sees_only_floor(m: March, ray: Ray) -> bool {
    return HAS_PLANE && to_floor(point_at(ray, ray.start)) > 0.0 && m.in_box.x > m.in_box.y;
}

fn marched_to_floor(start: March, ray: Ray) -> March {
    var m = start;
    let falling = -dot(frame.floor.xyz, ray.direction);
    let t = to_floor(ray.origin) / max(falling, 1e-20);
    m.outside = select(EMPTY, t, falling > 0.0 && t <= m.end);
    m.inside = m.outside;
    m.is_over = true;
    return m;
}

// Only the floor can dim the light outside the model's widest penumbra, and it does so most at one end of the way.
fn shortened_over_floor(start: Shadow, p: vec3f) -> Shadow {
    var s = start;
    let tightness = s.sharpness * frame.fence_rate;
    if HAS_PLANE && tightness > 2.0 && s.t < s.end {
        let furthest = length(max(abs(frame.fence_low - p), abs(frame.fence_high - p)));
        let penumbra = min(s.end / tightness, furthest / (tightness - 1.0));
        let near = box_crossing(p, s.to_light, 0.0, frame.fence_low - penumbra, frame.fence_high + penumbra);
        let misses = near.x >= near.y;
        let at_start = select(1.0, s.sharpness * to_floor(p + s.t * s.to_light) / s.t, misses || near.x > s.t);
        let at_end = select(1.0, s.sharpness * to_floor(p + s.end * s.to_light) / s.end, misses || near.y < s.end);
        s.lit = min(min(at_start, at_end), 1.0);
        s.lit = select(s.lit, 0.0, s.lit < s.faintest);
        s.end = select(min(s.end, near.y), 0.0, misses);
        s.t = max(s.t, near.x);
    }
    return s;
}
