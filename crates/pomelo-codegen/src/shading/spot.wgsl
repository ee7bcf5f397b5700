// The gradient is taken from the four corners of a tetrahedron of this size. It is a power of two, so that the corners
// are not rounded however far they are from the origin, and large enough for the formulas' own rounding not to show.
fn gradient_size(ray: Ray, t: f32) -> f32 {
    let far = length(point_at(ray, t));
    return exp2(ceil(log2(max(max(0.01 * pixel_at(ray, t), 1e-30), max(2e-6 * min(far, MAGNITUDE), 7e-8 * far)))));
}

// It stands a little in front of the surface, so as not to reach through a thin wall.
fn gradient_point(ray: Ray, t: f32, size: f32) -> vec3f {
    return point_at(ray, t - 2.0 * size);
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
    let p = gradient_point(ray, t, size);
    var sum = vec3f(0.0);
    var toward = vec3f(1.0);
    for (var i = 0; i < 4; i++) {
        sum += toward * clearance(p + size * toward, 4.0 * size).x;
        toward = next_corner(toward);
    }
    return gradient_of(sum, size, ray);
}

// Whether a distance near 0 is that to an edge, with a solid on one side of it alone. `uphill` lies in the drawing's plane.
fn is_at_edge(p: vec3f, away: f32, uphill: vec3f, pixel: f32) -> bool {
    let beyond = away + select(1.0, -1.0, away < 0.0) * (0.05 * pixel + skin_at(p, pixel));
    return (distance_at(p - uphill * beyond / max(dot(uphill, uphill), 1e-6)) < 0.0) != (away < 0.0);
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
    // How far along the way `lit` was least.
    darkest: f32,
    steps: i32,
}

// Nearer than this, rounding would let a surface shadow itself.
fn shadow_start(p: vec3f) -> f32 {
    return max(SHADOW_START, 1e-4 * distance(p, MODEL_CENTER) + 1e-6 * length(p) + 1e-20);
}

fn start_shadow(p: vec3f, uphill: vec3f, sharpness: f32, faintest: f32, pace: f32) -> Shadow {
    let to_light = normalize(LIGHT - p);
    var end = select(0.0, SHADOW_REACH, SHADOWS && dot(uphill, to_light) > 0.0);
    if !ENDLESS {
        let widest_penumbra = min(end, distance(BOX_LOW, BOX_HIGH)) / max(sharpness, 1.0);
        end = min(end, box_crossing(p, to_light, 0.0, BOX_LOW - widest_penumbra, BOX_HIGH + widest_penumbra).y);
    }
    let t = shadow_start(p);
    return Shadow(to_light, sharpness, faintest, pace, t, end, 1.0, vec2f(0.0), t, 0);
}

fn is_shadow_over(s: Shadow) -> bool {
    return !(s.t < s.end && s.lit >= s.faintest && s.steps < MAX_STEPS + STRIDES);
}

// Given the distance and the safe step at its tip.
fn step_shadow(before: Shadow, room: vec2f) -> Shadow {
    var s = before;
    let penumbra = s.t / s.sharpness;
    s.darkest = select(s.darkest, s.t, room.x / penumbra < s.lit);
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

fn shadow(p: vec3f, start: Shadow) -> Shadow {
    var s = start;
    while !is_shadow_over(s) {
        s = step_shadow(s, clearance(p + s.t * s.to_light, s.lit * s.t / s.sharpness));
    }
    return s;
}

// A squashed shape understates its distances by this factor, which must not darken it.
fn steepness_of(uphill: vec3f) -> f32 {
    return clamp(length(uphill), 0.02, 1.0);
}

// A point that a ray has hit, with the gradient there, the light that reaches it, and how closed in it is.
struct Spot {
    p: vec3f,
    t: f32,
    uphill: vec3f,
    lit: f32,
    closed: f32,
}
