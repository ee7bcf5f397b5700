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
