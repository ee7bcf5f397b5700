// How closed in a point is depends on how far the distance to a solid falls short at some heights above it.
fn start_occlusion(p: vec3f, uphill: vec3f, last_height: f32) -> Search {
    let height = max(2.1 * last_height, 0.02 * MODEL_RADIUS);
    return start_search(p + height * normalize(uphill), height);
}

fn shortfall(s: Search, uphill: vec3f) -> f32 {
    let by_field = saturate(1.0 - s.distance / (steepness_of(uphill) * s.reach));
    return mix(by_field, min(by_field, 1.0 - s.high), s.doubt);
}

// If a sample is in doubt, probes go outward from it and to four sides. `high` is how far they get, as a share of its height.
fn step_occlusion(before: Search, found: vec2f, uphill: vec3f) -> Search {
    var s = step_search(before, found);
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
        s.is_over = s.is_over || (s.turn == 1 && shortfall(s, uphill) < 0.03);
        if s.turn == VERDICT_TURN {
            s.probe = downhill_probe(s, depth);
        }
        return s;
    }
    if s.turn == VERDICT_TURN {
        s.doubt *= smoothstep(0.5, 0.95, r.change / (depth * min(length(s.gradient), 1.0)));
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
    var height = 0.0;
    for (var i = 0; i < OCCLUSION_SAMPLES; i++) {
        var s = start_occlusion(p, uphill, height);
        while !s.is_over {
            s = step_occlusion(s, clearance(probe_tip(s.probe), 2.0 * s.reach), uphill);
        }
        closed += shortfall(s, uphill);
        height = s.reach;
    }
    return closed;
}
