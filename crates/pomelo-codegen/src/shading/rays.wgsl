// A pixel is `width + spread * t` wide at a distance t along its ray.
struct Ray {
    origin: vec3f,
    direction: vec3f,
    width: f32,
    spread: f32,
}

// Where a ray meets the surface, if it does. `grazed` tells that it first passed within a pixel of it.
struct Hit {
    found: bool,
    t: f32,
    grazed: bool,
}

// Right, up and forward.
fn camera_axes() -> mat3x3f {
    let forward = normalize(TARGET - EYE);
    let right = normalize(cross(forward, UP));
    return mat3x3f(right, cross(right, forward), forward);
}

// The ray through a place in the picture, in pixels from the top left.
fn camera_ray(place: vec2f) -> Ray {
    let axes = camera_axes();
    let pixel = 2.0 * LENS / frame.resolution.y;
    let offset = (place - 0.5 * frame.resolution) * pixel;
    let across = offset.x * axes[0] - offset.y * axes[1];
    if ORTHOGRAPHIC {
        let scale = distance(TARGET, EYE);
        return Ray(EYE + scale * across, axes[2], scale * pixel, 0.0);
    }
    return Ray(EYE, normalize(axes[2] + across), 0.0, pixel);
}

// Where a ray enters and leaves a box. It misses if it leaves first.
fn box_crossing(origin: vec3f, direction: vec3f, low: vec3f, high: vec3f) -> vec2f {
    let pace = 1.0 / select(direction, vec3f(1e-12), abs(direction) < vec3f(1e-12));
    let to_low = (low - origin) * pace;
    let to_high = (high - origin) * pace;
    let enters = min(to_low, to_high);
    let leaves = max(to_low, to_high);
    return vec2f(max(max(enters.x, enters.y), max(enters.z, 0.0)), min(leaves.x, min(leaves.y, leaves.z)));
}

// A ray that has used up its careful steps gets this many more to search the rest of its way.
const STRIDES = 192;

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

// The gradient is taken from the four corners of a tetrahedron of this size.
fn gradient_size(ray: Ray, t: f32) -> f32 {
    return max(0.03 * (ray.width + ray.spread * t), max(3e-6 * length(ray.origin + t * ray.direction), 2e-5 * t));
}

fn next_corner(toward: vec3f) -> vec3f {
    return vec3f(-toward.y, toward.x, -toward.z);
}

// The gradient, from the sum of each corner times its distance.
fn gradient_of(sum: vec3f, size: f32, ray: Ray) -> vec3f {
    return select(sum / (4.0 * size), -ray.direction, all(sum == vec3f(0.0)));
}

fn gradient(ray: Ray, t: f32) -> vec3f {
    let size = gradient_size(ray, t);
    var sum = vec3f(0.0);
    var toward = vec3f(1.0);
    for (var i = 0; i < 4; i++) {
        sum += toward * clearance(ray.origin + t * ray.direction + size * toward, 2.0 * size).x;
        toward = next_corner(toward);
    }
    return gradient_of(sum, size, ray);
}

// A way to the light. `lit` is less, the closer it has come to a surface, and below `faintest` it is none.
// Steps near the penumbra are shortened to as little as `pace`, which smooths sharp edges' shadows.
struct Shadow {
    to_light: vec3f,
    sharpness: f32,
    faintest: f32,
    pace: f32,
    t: f32,
    end: f32,
    lit: f32,
    last: vec2f,
    steps: i32,
}

fn start_shadow(p: vec3f, uphill: vec3f, sharpness: f32, faintest: f32, pace: f32) -> Shadow {
    let to_light = normalize(LIGHT - p);
    var end = select(0.0, SHADOW_REACH, SHADOWS && dot(uphill, to_light) > 0.0);
    if !ENDLESS {
        let widest_penumbra = min(end, distance(BOX_LOW, BOX_HIGH)) / max(sharpness, 1.0);
        end = min(end, box_crossing(p, to_light, BOX_LOW - widest_penumbra, BOX_HIGH + widest_penumbra).y);
    }
    let t = max(SHADOW_START, 1e-4 * length(p) + 1e-20);
    return Shadow(to_light, sharpness, faintest, pace, t, end, 1.0, vec2f(0.0), 0);
}

fn is_shadow_over(s: Shadow) -> bool {
    return !(s.t < s.end && s.lit >= s.faintest && s.steps < MAX_STEPS + STRIDES);
}

// Given the distance and the safe step at its tip.
fn step_shadow(before: Shadow, room: vec2f) -> Shadow {
    var s = before;
    let penumbra = s.t / s.sharpness;
    s.lit = min(s.lit, room.x / penumbra);
    s.lit = select(s.lit, 0.0, s.lit < s.faintest);
    // Alongside a surface the light hardly changes, so there is no need to creep.
    let falling = (s.last.y - room.y) / (s.t - s.last.x);
    let alongside = min(0.5 * penumbra, room.y / max(falling, 1e-9));
    // A crease in the field can dip into the penumbra between two samples that are both outside it.
    let pace = clamp(1.2 - 1.2 * s.lit * penumbra / max(room.x, 1e-20), s.pace, 1.0);
    s.last = vec2f(s.t, room.y);
    s.t += max(max(room.y, alongside) * pace, stride(s.steps, s.t, s.end));
    s.steps += 1;
    return s;
}

// How much light reaches p.
fn shadow(p: vec3f, start: Shadow) -> f32 {
    var s = start;
    while !is_shadow_over(s) {
        s = step_shadow(s, clearance(p + s.t * s.to_light, s.lit * s.t / s.sharpness));
    }
    return s.lit;
}

// A squashed shape understates its distances by this factor, which must not darken it.
fn steepness_of(uphill: vec3f) -> f32 {
    return clamp(length(uphill), 0.02, 1.0);
}

// How closed in a point is depends on how far the distance falls short at some heights above it.
fn next_height(height: f32) -> f32 {
    return max(2.1 * height, 0.02 * MODEL_RADIUS);
}

fn shortfall(found: f32, height: f32, uphill: vec3f) -> f32 {
    return saturate(1.0 - found / (steepness_of(uphill) * height));
}

fn occlusion(p: vec3f, uphill: vec3f) -> f32 {
    var closed = 0.0;
    var height = 0.0;
    for (var i = 0; i < OCCLUSION_SAMPLES; i++) {
        height = next_height(height);
        closed += shortfall(clearance(p + height * normalize(uphill), height).x, height, uphill);
    }
    return closed;
}

// A point that a ray has hit, with the gradient there, the light that reaches it, and how closed in it is.
struct Spot {
    p: vec3f,
    t: f32,
    uphill: vec3f,
    lit: f32,
    closed: f32,
}

// The colour of a ray, with what lies behind the shapes.
fn over_backdrop(color: vec4f, place: vec2f) -> vec3f {
    return color.rgb + (1.0 - color.a) * backdrop(place);
}

fn backdrop(place: vec2f) -> vec3f {
    return BACKGROUND;
}

// Where ray number i passes through its pixel.
fn sample_offset(i: i32) -> vec2f {
    return (vec2f(f32(i % AA), f32(i / AA)) + 0.5) / f32(AA);
}

// The colour of the pixel with this top left corner.
fn pixel_color(top_left: vec2f) -> vec3f {
    var sum = vec4f(0.0);
    for (var i = 0; i < AA * AA; i++) {
        let ray = camera_ray(top_left + sample_offset(i));
        sum += shade(ray, trace(ray));
    }
    return over_backdrop(sum / f32(AA * AA), top_left + 0.5);
}
