fn trace(ray: Ray) -> Hit {
    return march(ray, min(1e6 * (MODEL_RADIUS + distance(EYE, TARGET)), 0.1 * EMPTY));
}

// The colour that a ray sees, and whether it sees anything.
fn shade(ray: Ray, hit: Hit) -> vec4f {
    if !hit.found {
        return vec4f(0.0);
    }
    let p = ray.origin + hit.t * ray.direction;
    let to_light = normalize(LIGHT - p);
    var light = max(dot(normalize(gradient(ray, hit.t)), to_light), 0.0);
    if SHADOWS && light > 0.0 {
        light *= shadow(p, to_light, SHADOW_SHARPNESS, 0.008 / light, 1.0);
    }
    return vec4f(min(material_at(p).color * (AMBIENT + light), vec3f(1.0)), 1.0);
}
