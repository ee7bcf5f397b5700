// The viewport's views of normals, material ids and step counts, and its section. They share one shader.
const INSPECT_NORMALS = 1.0;
const INSPECT_MATERIALS = 2.0;
const INSPECT_STEPS = 3.0;

var<private> steps_taken: f32;

// Marching calls this in place of `room_at`.
fn counted_room(p: vec3f, pixel: f32) -> vec2f {
    steps_taken += 1.0;
    return room_at(p, pixel);
}

// Whether `distance_at` holds at p.
fn is_exact(p: vec3f) -> bool {
    return true;
}

// Where a ray passes through the section into what is kept, or its start if that is there.
fn to_section(ray: Ray) -> f32 {
    let above = dot(ray.origin, frame.section.xyz) - frame.section.w;
    let falling = -dot(ray.direction, frame.section.xyz);
    return select(ray.start, select(EMPTY, above / falling, falling > 1e-6), above > ray.start * falling);
}

fn trace(ray: Ray) -> Hit {
    var kept = ray;
    kept.start = to_section(ray);
    var hit = Hit();
    if kept.start < EMPTY {
        hit = march(kept, 100.0 * (MODEL_RADIUS + distance(EYE, TARGET)));
    }
    // A solid that the section cuts shows its cut face.
    if kept.start > ray.start && hit.cut > 0.0 {
        hit = Hit(true, kept.start, false, 0.0);
    }
    return hit;
}

// Neighbouring ids get hues that lie far apart.
fn id_color(id: f32) -> vec3f {
    let hue = fract(id * 0.381966 + vec3f(0.6, 0.267, 0.933));
    return select(0.6 + 0.36 * cos(6.283185 * hue), vec3f(0.6), id == 0.0);
}

// From dark blue through teal to yellow, and red once the careful steps have run out.
fn step_color() -> vec3f {
    let share = sqrt(steps_taken / f32(MAX_STEPS));
    let cool = mix(vec3f(0.06, 0.04, 0.18), vec3f(0.12, 0.62, 0.6), saturate(2.0 * share));
    return select(mix(cool, vec3f(1.0, 0.92, 0.25), saturate(2.0 * share - 1.0)), vec3f(1.0, 0.15, 0.2), share > 1.0);
}

fn surface_color(ray: Ray, t: f32) -> vec3f {
    let normal = normalize(gradient(ray, t));
    if frame.inspection == INSPECT_NORMALS {
        return 0.5 + 0.5 * normal;
    }
    let material = material_at(point_at(ray, t));
    let light = saturate(0.5 + 0.5 * dot(normal, normalize(UP - 1.5 * ray.direction)));
    if frame.inspection == INSPECT_MATERIALS {
        return id_color(material.id) * (0.6 + 0.4 * light);
    }
    return material.color * (0.2 + 0.7 * light * light);
}

// The section's own sheet: warm inside the shapes and cool outside, with lines of equal distance.
fn section_color(ray: Ray, t: f32) -> vec4f {
    let p = point_at(ray, t);
    let away = distance_at(p);
    let uphill = cross(frame.section.xyz, cross(gradient(ray, t), frame.section.xyz));
    // How much the distance changes across a pixel, which keeps the lines thin where it changes slowly.
    let pixel = pixel_at(ray, t) * max(length(uphill), 1e-3);
    let spacing = frame.contour_spacing;
    let to_line = abs(fract(away / spacing + 0.5) - 0.5) * spacing;
    let contour = saturate(1.1 - to_line / pixel) * saturate(spacing / pixel / 3.0 - 0.7);
    let beyond = length(max(max(BOX_LOW - p, p - BOX_HIGH), vec3f(0.0))) / MODEL_RADIUS;
    var color = vec4f(0.4, 0.66, 1.0, 1.0) * (0.08 + 0.5 * contour) * saturate(1.0 - 3.0 * beyond) * f32(is_exact(p));
    if away < 0.0 {
        color = vec4f(vec3f(0.95, 0.56, 0.34) * (1.0 - 0.35 * contour) / (1.0 - away / MODEL_RADIUS), 1.0);
    }
    if abs(away) < 1.3 * pixel && is_at_edge(p, away, uphill, pixel) {
        color = mix(color, vec4f(1.0), saturate(1.3 - abs(away) / pixel));
    }
    return color;
}

fn shade(ray: Ray, hit: Hit) -> vec4f {
    var color = vec4f(0.0);
    if frame.inspection == INSPECT_STEPS {
        color = vec4f(step_color(), 1.0);
    } else if hit.found {
        color = vec4f(surface_color(ray, hit.t), 1.0);
    }
    let t = to_section(ray);
    if t > ray.start && t < EMPTY {
        let sheet = section_color(ray, t);
        color = sheet + (1.0 - sheet.a) * color;
    }
    return color;
}

fn backdrop(place: vec2f) -> vec3f {
    return vec3f(0.165, 0.18, 0.215);
}
