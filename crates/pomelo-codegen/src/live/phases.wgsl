// What `trace` and `shade` do, in phases that can all sample the scene from one call. A driver copies a function into
// each call, and five copies of a large scene overflow a GPU's instruction cache and take five times as long to compile.
const MARCHING = 0;
const SLOPING = 1;
const SHADOWING = 2;
// Only the Studio look has these two.
const SOFTENING = 3;
const OCCLUDING = 4;

// `sampled` may give a bound or an interpolated distance, unless `enough` is EMPTY.
const APPROXIMATES = true;

struct Seen {
    hit: Hit,
    color: vec4f,
}

var<private> phase_count: i32;
var<private> seen_hit: Hit;
var<private> seen_spot: Spot;
var<private> seen_shadow: Shadow;
var<private> is_on_open_floor: bool;

// Where to sample next, and up to what distance the answer must be exact.
struct Question {
    p: vec3f,
    enough: f32,
    is_asked: bool,
}

fn march_question(m: March, ray: Ray) -> Question {
    return Question(point_at(ray, m.t), pixel_at(ray, m.t), !m.is_over);
}

fn shadow_question(s: Shadow) -> Question {
    return Question(seen_spot.p + s.t * s.to_light, s.lit * s.t / s.sharpness, !is_shadow_over(s));
}

fn search_question(s: Search) -> Question {
    return Question(probe_tip(s.probe), search_range(s), !s.is_over);
}

fn run_phase(ray: Ray, phase: i32) {
    var m = March();
    var s = Shadow();
    var search = Search();
    var taken = 0;
    var size = 0.0;
    var toward = vec3f(1.0);
    var sum = vec3f(0.0);
    var next = Question();
    if phase == MARCHING {
        m = start_march(ray, sight_range(ray));
        is_on_open_floor = sees_only_floor(m, ray);
        if is_on_open_floor {
            m = marched_to_floor(m, ray);
        }
        next = march_question(m, ray);
    } else if phase == SLOPING {
        size = gradient_size(ray, seen_spot.t);
        next = Question(gradient_point(ray, seen_spot.t, size) + size * toward, 4.0 * size, !is_on_open_floor);
    } else if phase == SHADOWING {
        s = shortened_over_floor(way_to_light(seen_spot.p, seen_spot.uphill), seen_spot.p);
        next = shadow_question(s);
    } else if OCCLUSION_SAMPLES > 0 {
        search = start_occlusion(seen_spot.p, seen_spot.uphill, search);
        if phase == SOFTENING {
            search = start_penumbra(seen_spot.p, seen_shadow);
        }
        next = search_question(search);
    }

    // With the test at the loop's end, a driver can compute the scene's constant parts ahead of it.
    if next.is_asked {
        loop {
            let room = sampled(next.p, next.enough, phase == MARCHING);
            if phase == MARCHING {
                m = step_march(m, ray, room);
                next = march_question(m, ray);
            } else if phase == SLOPING {
                sum += toward * room.x;
                toward = next_corner(toward);
                taken++;
                next = Question(gradient_point(ray, seen_spot.t, size) + size * toward, 4.0 * size, taken < 4);
            } else if phase == SHADOWING {
                s = step_shadow(s, room);
                next = shadow_question(s);
            } else if OCCLUSION_SAMPLES > 0 {
                if phase == SOFTENING {
                    search = step_penumbra(search, room, seen_spot.p, seen_shadow);
                } else {
                    search = step_occlusion(search, room, seen_spot.uphill);
                    if search.is_over {
                        seen_spot.closed += solid_shortfall(search, seen_spot.uphill);
                        taken++;
                        search = start_occlusion(seen_spot.p, seen_spot.uphill, search);
                        search.is_over = taken == OCCLUSION_SAMPLES;
                    }
                }
                next = search_question(search);
            }
            if !next.is_asked || is_overworked() {
                break;
            }
        }
    }

    if phase == MARCHING {
        seen_hit = hit_of(m);
        seen_spot = Spot(point_at(ray, m.outside), m.outside, vec3f(), 1.0, 0.0);
        phase_count = select(0, select(SHADOWING + 1, OCCLUDING + 1, OCCLUSION_SAMPLES > 0), seen_hit.found);
    } else if phase == SLOPING {
        seen_spot.uphill = select(gradient_of(sum, size, ray), frame.floor.xyz, is_on_open_floor);
    } else if phase == SHADOWING {
        seen_shadow = s;
        seen_spot.lit = s.lit;
    } else if phase == SOFTENING {
        seen_spot.lit = penumbra_light(search, seen_shadow);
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
    if seen_hit.found {
        run_phase(ray, SLOPING);
        run_phase(ray, SHADOWING);
        if OCCLUSION_SAMPLES > 0 {
            run_phase(ray, SOFTENING);
            run_phase(ray, OCCLUDING);
        }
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

fn room_at(p: vec3f, enough: f32) -> vec2f {
    if is_overworked() {
        return vec2f(EMPTY);
    }
    return sampled(p, enough, true);
}
