// What the ray through the middle of each pixel meets, as 32 bits in the four bytes of the picture.
// It reaches as far as it can, whatever the look.
@compute @workgroup_size(64)
fn draw(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let pixel = tile_pixel(group.x, lane);
    if any(pixel >= job.size) {
        return;
    }
    let ray = camera_ray(vec2f(job.origin + pixel) + 0.5);
    let hit = trace(ray);
    var bits = 0x80008000u;
    if hit.found && job.layer == LAYER_DEPTH {
        bits = bitcast<u32>(abs((hit.t - ray.start) * dot(ray.direction, normalize(TARGET - EYE))));
    } else if hit.found && job.layer == LAYER_NORMAL {
        bits = pack2x16snorm(on_octahedron(gradient(ray, hit.t)));
    } else if hit.found {
        bits = u32(material_at(point_at(ray, hit.t)).id);
    }
    note_if_overworked(is_overworked());
    textureStore(picture, pixel, unpack4x8unorm(bits));
}

// A direction as a place on an octahedron, seen from +Z, with the far faces unfolded into the corners.
fn on_octahedron(direction: vec3f) -> vec2f {
    let place = direction.xy / dot(abs(direction), vec3f(1.0));
    let side = select(vec2f(1.0), vec2f(-1.0), place < vec2f(0.0));
    return select(place, side * (1.0 - abs(place.yx)), direction.z < 0.0);
}
