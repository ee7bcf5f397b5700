// The least length of step i: nothing at first, then enough to reach the end with some steps to spare.
fn stride(i: i32, t: f32, end: f32) -> f32 {
    if i < MAX_STEPS {
        return 0.0;
    }
    let start = max(t, 1e-6 * end);
    return start * (pow(max(end / start, 1.0), 1.0 / f32(max(MAX_STEPS + STRIDES - 16 - i, 1))) - 1.0);
}

// A ray on its way to the surface. Once a sample lands inside, the surface is between `outside` and `inside`.
struct March {
    t: f32,
    end: f32,
    in_box: vec2f,
    last_t: f32,
    last_room: f32,
    last_falling: f32,
    outside: f32,
    inside: f32,
    steps: i32,
    stretched: bool,
    grazed: bool,
    is_over: bool,
}

fn start_march(ray: Ray, far: f32) -> March {
    let furthest = length(max(abs(BOX_LOW - ray.origin), abs(BOX_HIGH - ray.origin)));
    let margin = ray.width + ray.spread * furthest;
    let in_box = box_crossing(ray.origin, ray.direction, BOX_LOW - margin, BOX_HIGH + margin);
    let t = select(in_box.x, 0.0, ENDLESS);
    let end = select(in_box.y, far, ENDLESS);
    return March(t, end, in_box, t, 0.0, 0.0, t, EMPTY, 0, false, false, t > end);
}

// The least step that is safe although it is longer than the room: beside a surface, among planes, or in a hurry.
fn leap(m: March, room: f32, falling: f32, pixel: f32, is_alongside: bool) -> f32 {
    var least = stride(m.steps, m.t, m.end);
    if is_alongside && abs(m.last_falling - falling - 0.07) < 0.072 {
        // A smooth, convex surface is no nearer than the last two samples say, so a ray need not creep along it.
        least = max(least, min(room / max(falling, 1e-9), min(2.0 * (m.t - m.last_t), 4.0 * pixel)));
    }
    if ONLY_PLANES && (m.t < m.in_box.x || m.t > m.in_box.y) {
        // A ray that enters a plane stays inside it, so no leap can miss one.
        let to_box = select(EMPTY, m.in_box.x - m.t, m.t < m.in_box.x && m.in_box.x < m.in_box.y);
        least = max(least, min(15.0 * (m.t + room), 1.0001 * to_box));
    }
    return least;
}

// Sphere tracing, given the room around the ray's tip. Steps are stretched as far as the last two samples predict to
// be safe, and taken back if they were not.
fn step_march(before: March, ray: Ray, room: f32) -> March {
    var m = before;
    let pixel = ray.width + ray.spread * m.t;
    let last_step = m.t - m.last_t;
    if m.stretched && last_step > m.last_room + abs(room) - 0.05 * min(abs(room), 2.0 * pixel) {
        m.t = m.last_t + m.last_room;
        m.stretched = false;
    } else {
        let falling = select(1.0, min((m.last_room - room) / last_step, 1.0), last_step != 0.0);
        let to_surface = room / max(falling, 1e-9);
        let tolerance = 0.01 * pixel + 4e-7 * (m.t + length(ray.origin));
        // Only two samples that are both close tell how the field falls here.
        let is_alongside = m.steps > 0 && max(room, abs(m.last_room)) < 0.6 * pixel + tolerance;
        let has_hit = abs(to_surface) < tolerance && (is_alongside || room < 0.0 || m.inside < EMPTY);
        m.grazed = m.grazed || (!has_hit && falling < 0.0 && m.last_room > 0.0 && m.last_room < 0.7 * pixel);
        m.inside = select(select(m.inside, m.t, room < 0.0), m.t + to_surface, has_hit);
        m.outside = select(select(m.t, m.outside, room < 0.0), m.inside, has_hit);
        m.is_over = m.inside - m.outside < tolerance || m.t + room > m.end;

        var next = m.t + to_surface;
        m.stretched = false;
        if m.inside < EMPTY {
            next = select(0.5 * (m.outside + m.inside), next, next > m.outside && next < m.inside);
        } else {
            let guess = room * clamp(1.85 / (1.0 + falling), 1.0, 3.0);
            let least = max(leap(before, room, falling, pixel, is_alongside), 2.0 * tolerance);
            m.stretched = guess > max(least, room);
            next = min(m.t + max(guess, least), m.end);
        }
        m.last_t = m.t;
        m.last_room = room;
        m.last_falling = falling;
        m.t = next;
    }
    m.steps += 1;
    m.is_over = m.is_over || m.steps >= MAX_STEPS + STRIDES;
    return m;
}

fn march(ray: Ray, far: f32) -> Hit {
    var m = start_march(ray, far);
    while !m.is_over {
        m = step_march(m, ray, safe_step(ray.origin + m.t * ray.direction, ray.width + ray.spread * m.t));
    }
    return Hit(m.inside < EMPTY, m.outside, m.grazed);
}

fn trace(ray: Ray) -> Hit {
    return march(ray, sight_range());
}
