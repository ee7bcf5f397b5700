@compute @workgroup_size(64)
fn draw(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let pixel = tile_pixel(group.x, lane);
    if all(pixel < job.size) {
        textureStore(picture, pixel, vec4f(pixel_color(vec2f(job.origin + pixel)), 1.0));
        note_if_cut_short();
    }
}
