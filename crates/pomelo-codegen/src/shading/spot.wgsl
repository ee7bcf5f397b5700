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
