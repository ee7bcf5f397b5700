// A 2D shape lies in the plane z = 0.
fn trace(ray: Ray) -> Hit {
    let t = -ray.origin.z / select(ray.direction.z, 1e-12, ray.direction.z == 0.0);
    return Hit(t > ray.start && t < 1e3 * distance(EYE, TARGET), t, false, 0.0);
}

// The shape in its own colour, with an outline, and lines of equal distance that fade away from it.
fn shade(ray: Ray, hit: Hit) -> vec4f {
    if !hit.found {
        return vec4f(0.0);
    }
    let p = vec3f(ray.origin.xy + hit.t * ray.direction.xy, 0.0);
    let away = distance_at(p);
    let pixel = pixel_at(ray, hit.t);
    let spacing = 0.08 * MODEL_RADIUS;
    let to_line = abs(fract(away / spacing + 0.5) - 0.5) * spacing;
    let contour = saturate(1.2 - to_line / pixel) * 0.3 * exp(-abs(away) / MODEL_RADIUS);
    var color = contour * vec4f(0.6, 0.75, 1.0, 1.0);
    if away < 0.0 {
        color = vec4f(material_at(p).color * (0.85 - contour), 1.0);
    }
    if abs(away) < 1.5 * pixel && is_at_edge(p, away, gradient(ray, hit.t) * vec3f(1.0, 1.0, 0.0), pixel) {
        color = mix(color, vec4f(1.0), saturate(1.5 - abs(away) / pixel));
    }
    return color;
}
