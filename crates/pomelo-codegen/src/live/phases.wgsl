// What `trace` and `shade` do, in phases that can all sample the scene from one call. A driver copies a function into
// each call, and five copies of a large scene overflow a GPU's instruction cache and take five times as long to compile.
const MARCHING = 0;
const SLOPING = 1;
const SHADOWING = 2;
const OCCLUDING = 3;

struct Seen {
    hit: Hit,
    color: vec4f,
}

var<private> phase_count: i32;
var<private> seen_hit: Hit;
var<private> seen_spot: Spot;
var<private> is_on_open_floor: bool;

// Where to sample next, and up to what distance the answer must be exact.
struct Question {
    p: vec3f,
    enough: f32,
    is_over: bool,
}

fn run_phase(ray: Ray, phase: i32) {
    if phase >= phase_count {
        return;
    }
    var m = March();
    var s = Shadow();
    var taken = 0;
    var size = 0.0;
    var toward = vec3f(1.0);
    var sum = vec3f(0.0);
    if phase == MARCHING {
        m = start_march(ray, sight_range());
        is_on_open_floor = has_floor() && m.in_box.x > m.in_box.y && dot(frame.floor, vec4f(ray.origin, 1.0)) > 0.0;
        if is_on_open_floor {
            let to_floor = dot(frame.floor, vec4f(ray.origin, 1.0)) / max(-dot(frame.floor.xyz, ray.direction), 1e-20);
            m.outside = select(EMPTY, to_floor, to_floor <= m.end);
            m.inside = m.outside;
            m.is_over = true;
        }
    } else if phase == SLOPING {
        size = gradient_size(ray, seen_spot.t);
        taken = select(0, 4, is_on_open_floor);
    } else if phase == SHADOWING {
        s = way_to_light(seen_spot.p, seen_spot.uphill);
    } else {
        size = next_height(0.0);
        toward = normalize(seen_spot.uphill);
    }

    loop {
        var asked = Question(seen_spot.p + size * toward, size, taken == OCCLUSION_SAMPLES);
        if phase == MARCHING {
            asked = Question(ray.origin + m.t * ray.direction, ray.width + ray.spread * m.t, m.is_over);
        } else if phase == SLOPING {
            asked = Question(asked.p, 2.0 * size, taken == 4);
        } else if phase == SHADOWING {
            asked = Question(seen_spot.p + s.t * s.to_light, s.lit * s.t / s.sharpness, is_shadow_over(s));
        }
        if asked.is_over {
            break;
        }
        let room = sampled(asked.p, asked.enough, phase == MARCHING);
        taken++;
        if phase == MARCHING {
            m = step_march(m, ray, room.y);
        } else if phase == SLOPING {
            sum += toward * room.x;
            toward = next_corner(toward);
        } else if phase == SHADOWING {
            s = step_shadow(s, room);
        } else {
            seen_spot.closed += shortfall(room.x, size, seen_spot.uphill);
            size = next_height(size);
        }
    }

    if phase == MARCHING {
        seen_hit = Hit(m.inside < EMPTY, m.outside, m.grazed);
        seen_spot = Spot(ray.origin + m.outside * ray.direction, m.outside, vec3f(), 1.0, 0.0);
        phase_count = select(0, select(OCCLUDING, OCCLUDING + 1, OCCLUSION_SAMPLES > 0), seen_hit.found);
    } else if phase == SLOPING {
        seen_spot.uphill = select(gradient_of(sum, size, ray), frame.floor.xyz, is_on_open_floor);
    } else if phase == SHADOWING {
        seen_spot.lit = s.lit;
    }
}

fn phases_in_one_call(ray: Ray) {
    for (var phase = MARCHING; phase < phase_count; phase++) {
        run_phase(ray, phase);
    }
}

// Copies are faster while they are small.
fn phases_in_copies(ray: Ray) {
    run_phase(ray, MARCHING);
    run_phase(ray, SLOPING);
    run_phase(ray, SHADOWING);
    if OCCLUSION_SAMPLES > 0 {
        run_phase(ray, OCCLUDING);
    }
}

fn see_in_phases(ray: Ray) -> Seen {
    phase_count = 1;
    run_phases(ray);
    if !seen_hit.found {
        return Seen(seen_hit, vec4f());
    }
    return Seen(seen_hit, spot_color(ray, seen_spot));
}

// For a style that has its own `trace` and `shade`.
fn see_directly(ray: Ray) -> Seen {
    let hit = trace(ray);
    return Seen(hit, shade(ray, hit));
}

fn clearance(p: vec3f, enough: f32) -> vec2f {
    return sampled(p, enough, false);
}

fn safe_step(p: vec3f, enough: f32) -> f32 {
    return sampled(p, enough, true).y;
}
