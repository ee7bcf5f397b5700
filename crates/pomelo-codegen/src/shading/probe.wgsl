// A short ray that only a solid stops. `last` is its latest t, with the distance there. `least` is the least distance
// so far, and `change` adds up how much it has risen and fallen. Where it runs beside a surface, it takes steps of `spread` times t.
struct Probe {
    origin: vec3f,
    direction: vec3f,
    t: f32,
    end: f32,
    spread: f32,
    last: vec2f,
    least: f32,
    change: f32,
    is_blocked: bool,
}

fn start_probe(origin: vec3f, direction: vec3f, t: f32, end: f32, spread: f32) -> Probe {
    return Probe(origin, direction, min(t, end), end, spread, vec2f(-1e-20, EMPTY), EMPTY, 0.0, false);
}

fn probe_tip(r: Probe) -> vec3f {
    return r.origin + r.t * r.direction;
}

fn is_probe_over(r: Probe) -> bool {
    return r.is_blocked || r.last.x >= r.end;
}

// Given the distance and the safe step at its tip. Like a camera's ray, it aims for just under a surface.
fn step_probe(before: Probe, found: vec2f) -> Probe {
    var r = before;
    let skin = skin_at(probe_tip(r), EMPTY);
    let to_inside = (found.x + 2.0 * skin) * (r.t - r.last.x) / max(r.last.y - found.x, 1e-20);
    r.is_blocked = found.x < -skin;
    r.least = min(r.least, found.x);
    r.change += select(abs(found.x - r.last.y), 0.0, r.last.y == EMPTY);
    r.last = vec2f(r.t, found.x);
    r.t = min(r.t + max(max(found.y, 0.0) + 2.0 * skin, min(to_inside, max(found.x, r.spread * r.t))), r.end);
    return r;
}

// The unit vector at this angle around `axis`.
fn around(axis: vec3f, angle: f32) -> vec3f {
    let side = normalize(cross(axis, select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(axis.y) > 0.99)));
    return cos(angle) * side + sin(angle) * cross(axis, side);
}
