// Beside a cut's rim the field is about this share of the true distance. A penumbra that probes find is as wide.
const RIM_SHARE = 0.7;
const PENUMBRA_SIDES = 6;

// Tests a shadow's darkest sample, from a little before it, where the gradient is sure to be that of one side.
fn start_penumbra(p: vec3f, way: Shadow) -> Search {
    let reach = way.darkest / way.sharpness;
    var s = start_search(p + (way.darkest - (0.02 + 0.5 * way.lit) * reach) * way.to_light, reach);
    s.is_over = !HAS_SHEETS || way.lit > 0.95 || way.end == 0.0;
    return s;
}

// If that is in doubt, probes find how wide a cone toward the light is free: straight at it, and then by bisection on
// each side. The light that gets through lies between `low` and `high`, and `distance` is the share being tried.
fn step_penumbra(before: Search, found: vec2f, p: vec3f, way: Shadow) -> Search {
    var s = step_search(before, found);
    if !is_probe_over(s.probe) {
        return s;
    }
    var lit = 0.0;
    if s.turn < VERDICT_TURN {
        s = next_test(s);
        if s.turn < VERDICT_TURN {
            return s;
        }
    } else {
        s.low = select(s.distance, s.low, s.probe.is_blocked);
        s.high = select(s.high, s.distance, s.probe.is_blocked);
        lit = 0.5 * (s.low + s.high);
        if s.high - s.low < 0.03 || s.turn == VERDICT_TURN {
            s.turn += 1;
            s.low = 0.0;
            lit = s.high;
        }
        s.is_over = s.is_over || s.high <= way.lit || s.turn > VERDICT_TURN + PENUMBRA_SIDES;
    }
    let aside = around(way.to_light, TAU * f32(s.turn) / f32(PENUMBRA_SIDES)) * lit / (RIM_SHARE * way.sharpness);
    s.distance = lit;
    let direction = normalize(way.to_light + aside);
    // No plane that lets the middle one through is worth following to the end.
    let end = select(way.end, box_crossing(p, direction, 0.0, BOX_LOW, BOX_HIGH).y, lit > 0.0 && ONLY_PLANES);
    let start = shadow_start(p);
    s.probe = start_probe(p, direction, start, max(min(end, way.end), start), 0.1);
    return s;
}

fn penumbra_light(s: Search, way: Shadow) -> f32 {
    return mix(way.lit, max(way.lit, s.high), s.doubt);
}

// How much light solids let through to p.
fn solid_shadow(p: vec3f, start: Shadow) -> f32 {
    let way = shadow(p, start);
    var s = start_penumbra(p, way);
    while !s.is_over {
        s = step_penumbra(s, clearance(probe_tip(s.probe), search_range(s)), p, way);
    }
    return penumbra_light(s, way);
}
