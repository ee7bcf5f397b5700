// The least length of step i: nothing at first, then enough to reach the end with some steps to spare.
fn stride(i: i32, t: f32, end: f32) -> f32 {
    if i < MAX_STEPS {
        return 0.0;
    }
    let start = max(t, 1e-6 * end);
    return start * (pow(max(end / start, 1.0), 1.0 / f32(max(MAX_STEPS + STRIDES - 16 - i, 1))) - 1.0);
}

// A ray on its way to a solid. Once a sample lands inside one, its surface is between `outside` and `inside`.
struct March {
    t: f32,
    end: f32,
    in_box: vec2f,
    last_t: f32,
    last_room: f32,
    last_falling: f32,
    outside: f32,
    inside: f32,
    cut: f32,
    steps: i32,
    stretched: bool,
    grazed: bool,
    is_buried: bool,
    is_over: bool,
}

fn start_march(ray: Ray, far: f32) -> March {
    let margin = pixel_at(ray, length(max(abs(BOX_LOW - ray.origin), abs(BOX_HIGH - ray.origin))));
    let in_box = box_crossing(ray.origin, ray.direction, ray.start, BOX_LOW - margin, BOX_HIGH + margin);
    let t = select(in_box.x, ray.start, ENDLESS);
    let end = select(in_box.y, ray.start + far, ENDLESS);
    return March(t, end, in_box, t, 0.0, 0.0, t, EMPTY, 0.0, 0, false, false, false, t > end);
}

// The least step that is safe although it is longer than the room: among planes, or in a hurry.
fn leap(m: March, ray: Ray, room: f32) -> f32 {
    let behind = max(ray.start, -8.0 * MODEL_RADIUS);
    var least = max(stride(m.steps, m.t - behind, m.end - behind), 3e-7 * abs(m.t));
    if ONLY_PLANES && !m.is_buried && (m.t < m.in_box.x || m.t > m.in_box.y) {
        // A ray that enters a plane stays inside it, so no leap can miss one.
        let to_box = select(EMPTY, m.in_box.x - m.t, m.t < m.in_box.x && m.in_box.x < m.in_box.y);
        least = max(least, min(15.0 * (m.t - ray.start + room), 0.9999 * to_box));
    }
    return least;
}

// Sphere tracing (Hart 1996), given the distance and the safe step at the ray's tip. Steps are stretched as far as the
// last two samples predict to be safe, and taken back if they were not (Keinert et al. 2014).
// Coming near to 0 is no hit, since the field does that where there is no solid too. A sample has to land inside.
fn step_march(before: March, ray: Ray, found: vec2f) -> March {
    var m = before;
    let pixel = pixel_at(ray, m.t);
    let skin = skin_at(point_at(ray, m.t), pixel) * clamp(abs(found.y) / max(abs(found.x), 1e-30), 1e-3, 1.0);
    let room = found.y + skin;
    let last_step = m.t - m.last_t;
    let falling = select(1.0, min((m.last_room - room) / last_step, 1.0), last_step != 0.0);
    let tolerance = 0.01 * pixel + 3e-7 * abs(m.t) + skin;
    var next = m.t;
    m.is_buried = m.is_buried || (m.steps == 0 && room < 0.0);
    if m.is_buried {
        // The ray goes through the solid that it starts in, and starts afresh where it comes out.
        next += select(0.0, max(max(-room, pixel + tolerance), leap(m, ray, room)), room < 2.0 * skin);
        m.is_buried = room < 2.0 * skin;
        m.is_over = next > m.end;
        m.cut = select(clamp(-falling, 0.01, 1.0), 0.5, m.is_buried);
    } else if m.stretched && last_step > m.last_room + abs(room) - 0.05 * min(abs(room), 2.0 * pixel) {
        m.t = m.last_t + m.last_room;
        m.stretched = false;
        m.steps += 1;
        return m;
    } else {
        let to_surface = room / max(falling, 1e-9);
        let has_hit = abs(to_surface) < tolerance + skin / max(falling, 0.1) && (room < 0.0 || m.inside < EMPTY);
        m.grazed = m.grazed || (!has_hit && falling < 0.0 && m.last_room > 0.0 && m.last_room < 0.7 * pixel);
        m.inside = select(select(m.inside, m.t, room < 0.0), m.t + to_surface, has_hit);
        m.outside = select(select(m.t, m.outside, room < 0.0), m.inside, has_hit);
        m.is_over = m.inside - m.outside < tolerance || m.t + room > m.end;
        m.stretched = false;
        if m.inside < EMPTY {
            next += to_surface;
            next = select(0.5 * (m.outside + m.inside), next, next > m.outside && next < m.inside);
        } else {
            // A smooth, convex surface is no nearer than the last two samples say, so a ray need not creep along it.
            let is_alongside = max(room, abs(m.last_room)) < 0.6 * pixel + tolerance && abs(m.last_falling - falling - 0.07) < 0.072;
            let creep = max(select(0.0, min(2.0 * last_step, 4.0 * pixel), is_alongside), 2.0 * tolerance);
            // It aims for just under the surface, and so cannot pass through a thin wall.
            let aim = room + skin;
            let least = max(min(creep, aim / max(falling, 1e-9)), leap(before, ray, room));
            let guess = aim * clamp(1.85 / (1.0 + falling), 1.0, 3.0);
            m.stretched = guess > max(least, aim);
            next = min(m.t + max(guess, least), m.end);
        }
    }
    m.last_t = m.t;
    m.last_room = room;
    m.last_falling = falling;
    m.t = next;
    m.steps += 1;
    m.is_over = m.is_over || m.steps >= MAX_STEPS + STRIDES;
    return m;
}

fn hit_of(m: March) -> Hit {
    return Hit(m.inside < EMPTY, m.outside, m.grazed, m.cut);
}

fn march(ray: Ray, far: f32) -> Hit {
    var m = start_march(ray, far);
    while !m.is_over {
        m = step_march(m, ray, room_at(point_at(ray, m.t), pixel_at(ray, m.t)));
    }
    return hit_of(m);
}

fn trace(ray: Ray) -> Hit {
    return march(ray, sight_range(ray));
}
