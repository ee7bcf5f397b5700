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

// Where a ray enters and leaves the box around the shapes, grown by a margin. It misses if it leaves first.
fn box_crossing(origin: vec3f, direction: vec3f, margin: f32) -> vec2f {
    let pace = 1.0 / select(direction, vec3f(1e-12), abs(direction) < vec3f(1e-12));
    let to_low = (BOX_LOW - margin - origin) * pace;
    let to_high = (BOX_HIGH + margin - origin) * pace;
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

// Sphere tracing. Steps are stretched as far as the last two samples predict to be safe, and taken back if they
// were not. Once a sample lands inside, the surface is found between it and the last one outside.
fn march(ray: Ray, far: f32) -> Hit {
    let furthest = length(max(abs(BOX_LOW - ray.origin), abs(BOX_HIGH - ray.origin)));
    let inside_box = box_crossing(ray.origin, ray.direction, ray.width + ray.spread * furthest);
    let end = select(inside_box.y, far, ENDLESS);
    let rounding = 4e-7 * length(ray.origin);
    var t = select(inside_box.x, 0.0, ENDLESS);
    var last_t = t;
    var last_room = 0.0;
    var last_falling = 0.0;
    var outside = t;
    var inside = EMPTY;
    var stretched = false;
    var grazed = false;
    for (var i = 0; i < MAX_STEPS + STRIDES && t <= end; i++) {
        let pixel = ray.width + ray.spread * t;
        let room = safe_step(ray.origin + t * ray.direction, pixel);
        let has_gap = t - last_t > last_room + abs(room) - 0.05 * min(abs(room), 2.0 * pixel);
        if stretched && has_gap {
            t = last_t + last_room;
            stretched = false;
            continue;
        }

        let falling = select(1.0, min((last_room - room) / (t - last_t), 1.0), t != last_t);
        let to_surface = room / max(falling, 1e-9);
        let tolerance = 0.03 * pixel + 4e-7 * t + rounding;
        // Only two samples that are both close tell how the field falls here.
        let is_alongside = i > 0 && max(room, abs(last_room)) < 0.6 * pixel + tolerance;
        if abs(to_surface) < tolerance && (is_alongside || room < 0.0 || inside < EMPTY) {
            return Hit(true, t + to_surface, grazed);
        }
        grazed = grazed || (falling < 0.0 && last_room > 0.0 && last_room < 0.7 * pixel);
        let is_convex = abs(last_falling - falling - 0.07) < 0.072;
        let last_step = t - last_t;
        last_t = t;
        last_room = room;
        last_falling = falling;
        inside = select(inside, t, room < 0.0);
        outside = select(t, outside, room < 0.0);
        if inside - outside < tolerance || t + room > end {
            break;
        }
        if inside < EMPTY {
            t += to_surface;
            t = select(0.5 * (outside + inside), t, t > outside && t < inside);
            stretched = false;
            continue;
        }

        let guess = room * clamp(1.85 / (1.0 + falling), 1.0, 3.0);
        var leap = max(stride(i, t, end), 2.0 * tolerance);
        if is_alongside && is_convex {
            // A smooth, convex surface is no nearer than the last two samples say, so a ray need not creep along it.
            leap = max(leap, min(to_surface, min(2.0 * last_step, 4.0 * pixel)));
        }
        if ONLY_PLANES && (t < inside_box.x || t > inside_box.y) {
            // A ray that enters a plane stays inside it, so no leap can miss one.
            let to_box = select(EMPTY, inside_box.x - t, t < inside_box.x && inside_box.x < inside_box.y);
            leap = max(leap, min(15.0 * (t + room), 1.0001 * to_box));
        }
        stretched = guess > max(leap, room);
        t = min(t + max(guess, leap), end);
    }
    return Hit(inside < EMPTY, outside, grazed);
}

// The gradient of the distance, from samples at the four corners of a tetrahedron.
fn gradient(ray: Ray, t: f32) -> vec3f {
    let p = ray.origin + t * ray.direction;
    let size = max(0.03 * (ray.width + ray.spread * t), max(3e-6 * length(p), 2e-5 * t));
    var sum = vec3f(0.0);
    var toward = vec3f(1.0);
    for (var i = 0; i < 4; i++) {
        sum += toward * clearance(p + size * toward, 2.0 * size).x;
        toward = vec3f(-toward.y, toward.x, -toward.z);
    }
    return select(sum / (4.0 * size), -ray.direction, all(sum == vec3f(0.0)));
}

// How much light reaches p: less, the closer the way to the light comes to a surface. Below `faintest` is none.
// Steps within the penumbra are shortened to `pace`, which smooths the shadows of sharp edges.
fn shadow(p: vec3f, to_light: vec3f, sharpness: f32, faintest: f32, pace: f32) -> f32 {
    var end = SHADOW_REACH;
    if !ENDLESS {
        let widest_penumbra = min(end, distance(BOX_LOW, BOX_HIGH)) / max(sharpness, 1.0);
        end = min(end, box_crossing(p, to_light, widest_penumbra).y);
    }
    var lit = 1.0;
    var t = max(SHADOW_START, 1e-4 * length(p) + 1e-20);
    var last = vec2f(0.0);
    for (var i = 0; i < MAX_STEPS + STRIDES && t < end; i++) {
        let penumbra = t / sharpness;
        let room = clearance(p + t * to_light, lit * penumbra);
        lit = min(lit, sharpness * room.x / t);
        if lit < faintest {
            return 0.0;
        }
        // Alongside a surface the light hardly changes, so there is no need to creep.
        let falling = (last.y - room.y) / (t - last.x);
        let alongside = min(0.5 * penumbra, room.y / max(falling, 1e-9));
        last = vec2f(t, room.y);
        t += max(max(room.y, alongside) * select(1.0, pace, room.x < 1.3 * lit * penumbra), stride(i, t, end));
    }
    return lit;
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
