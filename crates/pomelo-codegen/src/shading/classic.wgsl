const OCCLUSION_SAMPLES = 0;

fn sight_range(ray: Ray) -> f32 {
    return min(1e6 * (MODEL_RADIUS + distance(EYE, TARGET)), 0.1 * EMPTY);
}

fn diffuse(p: vec3f, uphill: vec3f) -> f32 {
    return max(dot(normalize(uphill), normalize(LIGHT - p)), 0.0);
}

fn way_to_light(p: vec3f, uphill: vec3f) -> Shadow {
    return start_shadow(p, uphill, SHADOW_SHARPNESS, 0.008 / max(diffuse(p, uphill), 0.01), 1.0);
}

fn spot_color(ray: Ray, spot: Spot) -> vec4f {
    let light = AMBIENT + diffuse(spot.p, spot.uphill) * spot.lit;
    return vec4f(min(material_at(spot.p).color * light, vec3f(1.0)), 1.0);
}

// The colour that a ray sees, and whether it sees anything.
fn shade(ray: Ray, hit: Hit) -> vec4f {
    if !hit.found {
        return vec4f(0.0);
    }
    let p = point_at(ray, hit.t);
    let uphill = gradient(ray, hit.t);
    return spot_color(ray, Spot(p, hit.t, uphill, shadow(p, way_to_light(p, uphill)).lit, 0.0));
}
