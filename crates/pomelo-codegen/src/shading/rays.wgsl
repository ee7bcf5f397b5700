// A pixel is `width + spread * t` wide at a distance t along its ray. The camera is at t = `start`.
struct Ray {
    origin: vec3f,
    direction: vec3f,
    width: f32,
    spread: f32,
    start: f32,
}

// Where a ray meets a solid, if it does. `grazed` tells that it first passed within a pixel of a surface.
// `cut` is above 0 if it started inside a solid, and up to 1 the more squarely it came out.
struct Hit {
    found: bool,
    t: f32,
    grazed: bool,
    cut: f32,
}

fn point_at(ray: Ray, t: f32) -> vec3f {
    return ray.origin + t * ray.direction;
}

fn pixel_at(ray: Ray, t: f32) -> f32 {
    return max(ray.width + ray.spread * t, 0.0);
}

// A point is in a solid only if it is deeper than this. Rounding alone can take the field so far below 0 where two
// faces coincide, as in a flush cut.
fn skin_at(p: vec3f, pixel: f32) -> f32 {
    return 6e-8 * length(p) + min(4e-6 * MODEL_RADIUS, 0.02 * pixel);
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
    let backing = select(1.0, max(frame.resolution.y / frame.resolution.x, 1.0), FITTED);
    let to_target = backing * distance(TARGET, EYE);
    let eye = EYE + (backing - 1.0) * (EYE - TARGET);
    // Measured from a far camera, points would be rounded to more than a pixel. So they are measured from the target.
    let is_far = distance(eye, MODEL_CENTER) > 8.0 * MODEL_RADIUS + 2.0 * distance(TARGET, MODEL_CENTER);
    let middle = select(eye, TARGET, is_far);
    let depth = select(0.0, to_target, is_far);
    if ORTHOGRAPHIC {
        return Ray(middle + to_target * across, axes[2], to_target * pixel, 0.0, -depth);
    }
    let start = -depth * length(axes[2] + across);
    return Ray(middle + depth * across, normalize(axes[2] + across), -start * pixel, pixel, start);
}

// Where a ray enters and leaves a box, from `start` on. It misses if it leaves first.
fn box_crossing(origin: vec3f, direction: vec3f, start: f32, low: vec3f, high: vec3f) -> vec2f {
    let pace = 1.0 / select(direction, vec3f(1e-12), abs(direction) < vec3f(1e-12));
    let to_low = (low - origin) * pace;
    let to_high = (high - origin) * pace;
    let enters = min(to_low, to_high);
    let leaves = max(to_low, to_high);
    return vec2f(max(max(enters.x, enters.y), max(enters.z, start)), min(leaves.x, min(leaves.y, leaves.z)));
}

// A solid that the camera is in is cut away. Its inner side shows hatched, and faintly in front of what lies beyond.
// `place` is in heights of the picture, from its top left.
fn with_cutaway(beyond: vec4f, hit: Hit, place: vec2f) -> vec4f {
    if hit.cut == 0.0 {
        return beyond;
    }
    let hatch = smoothstep(0.0, 0.2, abs(fract(24.0 * (place.x + place.y)) - 0.5));
    let wall = vec4f(vec3f(0.76, 0.6, 0.5) * (0.3 + 0.7 * hit.cut) * (0.78 + 0.22 * hatch), 1.0);
    return mix(wall, beyond + (1.0 - beyond.a) * wall, 0.85);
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
        let place = top_left + sample_offset(i);
        let ray = camera_ray(place);
        let hit = trace(ray);
        sum += with_cutaway(shade(ray, hit), hit, place / frame.resolution.y);
    }
    return over_backdrop(sum / f32(AA * AA), top_left + 0.5);
}
