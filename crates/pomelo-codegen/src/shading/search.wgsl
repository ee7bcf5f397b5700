// A distance is only a lower bound. Where a cutter's face lies flush with another, or just clears it, the field has a
// valley along a whole sheet with no solid in it. So before a sample darkens anything, probes look for its solid, one in
// each turn. Three measure the gradient, and the next goes down that, through the expected surface. If it finds no solid,
// three measure the gradient on the valley's far side, and one goes a little way along it, clear of any edge of the sheet.
// The valley is a sheet's if it touches 0 or is level. Beside a solid's edge it slopes down to the solid.
const DOWNHILL_TURN = 4;
const ALONG_TURN = 8;
const VERDICT_TURN = 9;

struct Search {
    probe: Probe,
    turn: i32,
    // The sample, and the distance within which a solid would matter to it.
    p: vec3f,
    distance: f32,
    reach: f32,
    gradient: vec3f,
    far_gradient: vec3f,
    // From 0 for a solid to 1 for an empty sheet.
    doubt: f32,
    // What the probes have found so far.
    low: f32,
    high: f32,
    steps: i32,
    // Whether it has started again with exact distances. The viewport first tries its approximate ones, which are quicker.
    is_exact: bool,
    is_over: bool,
}

fn start_search(p: vec3f, reach: f32) -> Search {
    return Search(start_probe(p, vec3f(0.0), 0.0, 0.0, 0.0), 0, p, 0.0, reach, vec3f(0.0), vec3f(0.0), 0.0, 0.0, 0.0, 0, false, false);
}

// The distance up to which the next sample must be exact.
fn search_range(s: Search) -> f32 {
    let of_tests = select(select(0.0, 1.1 * s.distance, s.turn < DOWNHILL_TURN), s.reach, s.turn == 0);
    return select(select(of_tests, EMPTY, s.is_exact), 0.0, s.turn > VERDICT_TURN);
}

fn step_search(before: Search, found: vec2f) -> Search {
    var s = before;
    // While the field still falls, the way down goes on, by up to as far again.
    let is_falling = s.turn == DOWNHILL_TURN && found.x < s.probe.last.y && s.probe.last.y < EMPTY;
    s.probe.end = select(s.probe.end, max(s.probe.end, min(s.probe.t + 2.0 * found.x, 2.0 * s.distance)), is_falling);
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

fn axis_of(turn: i32) -> vec3f {
    return vec3f(vec3i(1, 2, 3) == vec3i(turn % DOWNHILL_TURN));
}

// Whether the way down got to a distance of 0, though to no solid.
fn touches_zero(s: Search) -> bool {
    return s.low < 0.005 * s.distance + 12.0 * skin_at(s.p, EMPTY);
}

// From 1 where a slope is so slight that two faces are parallel, to 0.
fn levelness(s: Search, slope: f32) -> f32 {
    return 1.0 - smoothstep(0.008, 0.02, slope / max(length(s.gradient), 0.1));
}

fn test_near_side(before: Search, r: Probe) -> Search {
    var s = before;
    s.distance = select(s.distance, max(r.last.y, 0.0), s.turn == 1);
    let size = select(0.004, 0.05, APPROXIMATES && !s.is_exact) * s.distance + 10.0 * skin_at(s.p, EMPTY);
    s.gradient += r.direction * (r.last.y - s.distance) / size;
    s.probe = start_probe(s.p, axis_of(s.turn), size, size, 0.0);
    if s.turn == DOWNHILL_TURN {
        s.probe = downhill_probe(s, 0.05 * s.reach);
    }
    return s;
}

// `low` is the least distance on the way down, and `high` that at the way's end.
fn test_far_side(before: Search, r: Probe) -> Search {
    var s = before;
    var origin = r.origin;
    if s.turn == DOWNHILL_TURN + 1 {
        origin = probe_tip(r);
        s.low = r.least;
        s.high = r.last.y;
        if APPROXIMATES && !s.is_exact && !s.is_over {
            s = start_search(s.p, s.reach);
            s.is_exact = true;
            s.low = EMPTY;
            return s;
        }
        // Where the field is level and no valley, it is the side of a cut, or the gap between a repeat's copies.
        s.is_over = s.is_over || (!touches_zero(s) && r.change < 0.015 * s.reach * max(length(s.gradient), 0.02));
    }
    let size = 0.002 * s.reach + 10.0 * skin_at(s.p, EMPTY);
    s.far_gradient += r.direction * (r.last.y - s.high) / size;
    s.probe = start_probe(origin, axis_of(s.turn), size, size, 0.0);
    if s.turn == ALONG_TURN {
        let rising = dot(s.far_gradient, downhill(s));
        let along = rising * downhill(s) - s.far_gradient;
        let is_mirrored = abs(rising) > 0.5 * length(s.gradient) && abs(length(s.far_gradient) / length(s.gradient) - 1.0) < 0.02;
        s.is_over = s.is_over || !(touches_zero(s) || is_mirrored);
        s.doubt = select(levelness(s, length(along)), 1.0, touches_zero(s)) * f32(!s.is_over);
        // Where the field still falls, a solid may lie just under the sheet.
        let direction = select(normalize(along + vec3f(0.0, 1e-6, 0.0)), downhill(s), rising < 0.0);
        let way = select(s.high, 0.0, s.doubt == 1.0 && rising >= 0.0);
        s.probe = start_probe(origin, direction, way, 1.5 * way, 0.25);
    }
    return s;
}

// Takes in the probe of a turn before VERDICT_TURN, and starts the next.
fn next_test(before: Search) -> Search {
    var s = before;
    let r = s.probe;
    s.is_over = s.is_over || r.is_blocked;
    s.turn += 1;
    if s.turn <= DOWNHILL_TURN {
        return test_near_side(s, r);
    } else if s.turn <= ALONG_TURN {
        return test_far_side(s, r);
    }
    let is_sheet = max(s.doubt, levelness(s, 3.0 * r.change / (r.end + 1e-20)) * f32(r.least > 0.6 * s.high));
    s.doubt = select(is_sheet, 0.0, s.is_over);
    s.is_over = s.doubt == 0.0;
    s.low = 0.0;
    s.high = 1.0;
    return s;
}
