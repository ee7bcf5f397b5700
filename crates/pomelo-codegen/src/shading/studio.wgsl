const OCCLUSION_SAMPLES = 5;

// The material where two shapes meet, given the share of the second. All but the id fades across.
fn blend(a: Material, b: Material, share: f32) -> Material {
    let finish = mix(vec3f(a.roughness, a.metal, a.emission), vec3f(b.roughness, b.metal, b.emission), share);
    return Material(select(a.id, b.id, share > 0.5), mix(a.color, b.color, share), finish.x, finish.y, finish.z);
}

// Endless shapes fade into the backdrop between these two distances.
fn haze_range(ray: Ray) -> vec2f {
    let to_model = distance(point_at(ray, ray.start), MODEL_CENTER) + MODEL_RADIUS;
    return max(to_model, distance(EYE, TARGET)) * vec2f(1.0, 4.5);
}

fn sight_range(ray: Ray) -> f32 {
    return haze_range(ray).y;
}

fn backdrop(place: vec2f) -> vec3f {
    let from_middle = (place - vec2f(0.5, 0.4) * frame.resolution) / length(frame.resolution);
    return BACKGROUND * (1.0 + VIGNETTE * (0.4 - 2.4 * dot(from_middle, from_middle)));
}

// The light from a direction, blurred by roughness: a cool sky, a warm floor, and two soft panels.
fn sky(direction: vec3f, roughness: f32) -> vec3f {
    let blur = 0.06 + 0.94 * roughness;
    let dome = mix(vec3f(0.2, 0.17, 0.145), vec3f(0.52, 0.6, 0.74), smoothstep(-blur, blur, direction.y));
    let key_side = normalize(LIGHT - TARGET);
    let panels = vec2f(dot(direction, key_side), dot(direction, key_side * vec3f(-1.4, 0.4, -1.4)));
    let glow = smoothstep(vec2f(0.86 - 1.3 * blur), vec2f(0.9 + 0.3 * blur), panels) * mix(2.4, 0.3, sqrt(roughness));
    return dome + glow.x * vec3f(1.0, 0.95, 0.86) + glow.y * vec3f(0.5, 0.58, 0.7);
}

// The highlight of a light on a rough surface, from the GGX distribution of its facets.
fn highlight(normal: vec3f, to_eye: vec3f, to_light: vec3f, roughness: f32) -> f32 {
    let width = max(roughness * roughness, 0.03);
    let halfway = normalize(to_eye + to_light + 1e-6 * normal);
    let aligned = saturate(dot(normal, halfway));
    let falloff = width / (1.0 + aligned * aligned * (width * width - 1.0));
    return 0.25 * falloff * falloff / max(dot(to_light, halfway) * dot(to_light, halfway), 0.15);
}

// Linear light to sRGB. Highlights roll off toward white, and everything darker keeps its colour.
fn develop(light: vec3f) -> vec3f {
    let peak = max(max(light.r, light.g), max(light.b, 1e-6));
    let excess = max(peak - 0.6, 0.0);
    let held = min(peak, 0.6) + 0.4 * excess / (excess + 0.4);
    let shown = mix(light * (held / peak), vec3f(held), excess * excess / (excess * excess + 12.0));
    return select(1.055 * pow(max(shown, vec3f(1e-6)), vec3f(1.0 / 2.4)) - 0.055, 12.92 * shown, shown < vec3f(0.0031308));
}

fn linear_light(srgb: vec3f) -> vec3f {
    return select(pow((srgb + 0.055) / 1.055, vec3f(2.4)), srgb / 12.92, srgb < vec3f(0.04045));
}

fn way_to_light(p: vec3f, uphill: vec3f) -> Shadow {
    return start_shadow(p, uphill, 0.6 * SHADOW_SHARPNESS / steepness_of(uphill), 0.06, 0.3);
}

// Its colour, times how much of it shows through the haze.
fn spot_color(ray: Ray, spot: Spot) -> vec4f {
    let normal = normalize(spot.uphill);
    let material = material_at(spot.p);
    let color = linear_light(material.color);
    let matte = color * (1.0 - material.metal);
    let mirror = mix(vec3f(0.04), color, material.metal);

    let to_light = normalize(LIGHT - spot.p);
    let key = max(dot(normal, to_light), 0.0) * smoothstep(0.0, 1.0, spot.lit);
    let gloss = highlight(normal, -ray.direction, to_light, material.roughness);
    let direct = key * vec3f(1.0, 0.93, 0.82) * (matte + mirror * gloss);

    let glancing = pow(saturate(1.0 + dot(normal, ray.direction)) + 1e-6, 5.0) * (1.0 - material.roughness);
    let reflected = sky(reflect(ray.direction, normal), material.roughness) * mix(mirror, vec3f(1.0), 0.7 * glancing);
    let open = max(1.0 - 0.2 * spot.closed, 0.0);
    let ambient = open * sqrt(open) * (0.1 + 4.0 * AMBIENT) * (matte * sky(normal, 1.0) + 1.5 * reflected);

    let haze = haze_range(ray);
    let clear = 1.0 - smoothstep(haze.x, haze.y, spot.t - ray.start);
    return vec4f(develop(direct + ambient + material.emission * color), 1.0) * clear * clear;
}

// The colour that a ray sees, and how much it sees of anything.
fn shade(ray: Ray, hit: Hit) -> vec4f {
    if !hit.found {
        return vec4f(0.0);
    }
    let p = point_at(ray, hit.t);
    let uphill = gradient(ray, hit.t);
    return spot_color(ray, Spot(p, hit.t, uphill, solid_shadow(p, way_to_light(p, uphill)), occlusion(p, uphill)));
}
