// How closed in a point is depends on how far the distance to a solid falls short at some heights above it.
fn next_height(height: f32) -> f32 {
    return max(2.1 * height, 0.02 * MODEL_RADIUS);
}

fn shortfall(found: f32, height: f32, uphill: vec3f) -> f32 {
    return saturate(1.0 - found / (steepness_of(uphill) * height));
}

// The search at the height after that of `last`. Until its first probe, `low` is how far off a solid is known to be.
fn start_occlusion(p: vec3f, uphill: vec3f, last: Search) -> Search {
    var s = start_search(p + next_height(last.reach) * normalize(uphill), next_height(last.reach));
    s.low = select(select(EMPTY, last.low, last.turn == 0 && last.is_over), last.distance, last.turn > 0 && last.doubt == 0.0);
    return s;
}

fn solid_shortfall(s: Search, uphill: vec3f) -> f32 {
    let by_field = shortfall(s.distance, s.reach, uphill);
    return mix(by_field, min(by_field, 1.0 - s.high), s.doubt);
}

// If a sample is in doubt, probes go outward from it and to four sides. `high` is how far they get, as a share of its height.
fn step_occlusion(before: Search, found: vec2f, uphill: vec3f) -> Search {
    var s = before;
    // A sample is believed if it hardly darkens, or is no nearer to anything than one below it was to a solid.
    if s.turn == 0 && (!HAS_SHEETS || shortfall(found.x, s.reach, uphill) < 0.06 || found.x > 0.9 * s.low) {
        s.distance = found.x;
        s.is_over = true;
        return s;
    }
    s = step_search(s, found);
    let r = s.probe;
    if !is_probe_over(r) {
        return s;
    }
    let normal = normalize(uphill);
    // First one goes deeper, to at most halfway to the surface that is being shaded, so that doubt fades toward a rim.
    let to_own = s.reach / max(-dot(downhill(s), normal), 1e-3) - s.distance;
    let depth = max(min(2.0 * s.distance, 0.5 * to_own), 0.02 * s.reach);
    if s.turn < VERDICT_TURN {
        s = next_test(s);
        if s.turn == VERDICT_TURN {
            s.probe = downhill_probe(s, depth);
        }
        return s;
    }
    if s.turn == VERDICT_TURN {
        s.doubt *= smoothstep(0.3, 0.55, r.change / (depth * min(length(s.gradient), 1.0)));
    } else if r.is_blocked {
        s.high = (r.last.x + r.last.y) / s.reach;
    }
    // Above or below a sheet, the walls that end at it may be on its other side. So four more go from just under it.
    let side = s.turn - VERDICT_TURN;
    s.turn += 1;
    s.is_over = s.is_over || s.doubt == 0.0 || side == select(5, 9, abs(dot(downhill(s), normal)) > 0.3);
    let origin = s.p + select(0.0, s.distance + min(depth, 0.03 * s.reach), side > 4) * downhill(s);
    let direction = select(around(normal, 0.25 * TAU * f32(side)), normal, side == 0);
    s.probe = start_probe(origin, direction, 0.05 * s.reach, s.high * s.reach, 0.3);
    return s;
}

fn occlusion(p: vec3f, uphill: vec3f) -> f32 {
    var closed = 0.0;
    var s = Search();
    for (var i = 0; i < OCCLUSION_SAMPLES; i++) {
        s = start_occlusion(p, uphill, s);
        while !s.is_over {
            s = step_occlusion(s, clearance(probe_tip(s.probe), search_range(s)), uphill);
        }
        closed += solid_shortfall(s, uphill);
    }
    return closed;
}
