// A short ray that only a solid stops. `last` is its latest t, with the distance there, and `change` adds up how much
// the distance has risen and fallen. Where it runs beside a surface, it takes steps of `spread` times t.
struct Probe {
    origin: vec3f,
    direction: vec3f,
    t: f32,
    end: f32,
    spread: f32,
    last: vec2f,
    change: f32,
    is_blocked: bool,
}

fn start_probe(origin: vec3f, direction: vec3f, t: f32, end: f32, spread: f32) -> Probe {
    return Probe(origin, direction, min(t, end), end, spread, vec2f(-1e-20, EMPTY), 0.0, false);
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
    r.change += select(abs(found.x - r.last.y), 0.0, r.last.y == EMPTY);
    r.last = vec2f(r.t, found.x);
    r.t = min(r.t + max(max(found.y, 0.0) + 2.0 * skin, min(to_inside, max(found.x, r.spread * r.t))), r.end);
    return r;
}

// A distance is only a lower bound. Where a cutter's face lies flush with another, or just clears it, the field dips
// toward 0 along a whole sheet with no solid in it. So before a sample darkens anything, probes test it, one in each
// turn. Three measure the gradient. The next goes down that, through the expected surface. If it finds no solid there,
// two more tell whether the far side of the valley is parallel to the near one. Beside a mere edge it is not.
const DOWNHILL_TURN = 4;
const VERDICT_TURN = 7;

struct Search {
    probe: Probe,
    turn: i32,
    // The sample, and the distance within which a solid would matter to it.
    p: vec3f,
    distance: f32,
    gradient: vec3f,
    reach: f32,
    // From 0 for a solid to 1 for an empty sheet.
    doubt: f32,
    // What the probes have found so far.
    low: f32,
    high: f32,
    steps: i32,
    is_over: bool,
}

fn start_search(p: vec3f, reach: f32) -> Search {
    return Search(start_probe(p, vec3f(0.0), 0.0, 0.0, 0.0), 0, p, 0.0, vec3f(0.0), reach, 0.0, 0.0, 0.0, 0, false);
}

fn step_search(before: Search, found: vec2f) -> Search {
    var s = before;
    s.probe = step_probe(s.probe, found);
    s.steps += 1;
    s.is_over = s.steps >= MOST_SEARCH_STEPS;
    return s;
}

fn downhill(s: Search) -> vec3f {
    return -normalize(s.gradient + vec3f(0.0, 1e-6, 0.0));
}

// It starts just under the expected surface, and goes `depth` further.
fn downhill_probe(s: Search, depth: f32) -> Probe {
    let surface = (s.distance + 3.0 * skin_at(s.p, EMPTY)) / clamp(length(s.gradient), 0.7, 10.0);
    return start_probe(s.p, downhill(s), surface, surface + depth, 0.5 * depth / (surface + depth));
}

// Takes in the probe of a turn before VERDICT_TURN, and starts the next.
fn next_test(before: Search) -> Search {
    var s = before;
    let r = s.probe;
    s.is_over = s.is_over || r.is_blocked;
    s.distance = select(s.distance, max(r.last.y, 0.0), s.turn == 0);
    s.turn += 1;
    if s.turn <= DOWNHILL_TURN {
        let size = 0.03 * s.distance + 4.0 * skin_at(s.p, EMPTY);
        s.gradient += r.direction * (r.last.y - s.distance) / size;
        s.probe = start_probe(s.p, vec3f(vec3i(1, 2, 3) == vec3i(s.turn)), size, size, 0.0);
        if s.turn == DOWNHILL_TURN {
            s.probe = downhill_probe(s, 0.1 * s.reach);
        }
        return s;
    }
    // `low` is the distance under the sheet, and `high` how much that changes over a short way along it.
    let is_first = s.turn == DOWNHILL_TURN + 1;
    let size = 0.02 * s.reach;
    s.low = select(s.low, r.last.y, is_first);
    // A sheet lies in a valley of the field. Where that is level instead, it is the gap between a repeat's copies.
    s.is_over = s.is_over || (is_first && r.change < 0.025 * s.reach * max(length(s.gradient), 0.02));
    s.high = length(vec2f(s.high, r.last.y - s.low));
    s.probe = start_probe(select(r.origin, probe_tip(r), is_first), around(downhill(s), 0.25 * TAU * f32(s.turn)), size, size, 0.0);
    if s.turn == VERDICT_TURN && !s.is_over {
        s.doubt = 1.0 - smoothstep(0.025, 0.07, s.high / (size * max(length(s.gradient), 0.1)));
        s.is_over = s.doubt == 0.0;
        s.low = 0.0;
        s.high = 1.0;
    }
    return s;
}

// The unit vector at this angle around `axis`.
fn around(axis: vec3f, angle: f32) -> vec3f {
    let side = normalize(cross(axis, select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(axis.y) > 0.99)));
    return cos(angle) * side + sin(angle) * cross(axis, side);
}
