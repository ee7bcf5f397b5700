@group(0) @binding(0) var<storage, read_write> launch: array<array<atomic<u32>, 3>, 2>;

var<workgroup> found: atomic<u32>;
var<workgroup> first_found: u32;

fn sample_at(pixel: vec2i) -> vec4f {
    let held = vec2u(clamp(pixel, vec2i(), vec2i(job.size) - 1));
    return unpack4x8unorm(samples[sample_index(held)] | GRAZED);
}

fn is_on_edge(pixel: vec2i) -> bool {
    let twice = 2.0 * sample_at(pixel);
    let across = abs(sample_at(pixel + vec2i(1, 0)) + sample_at(pixel - vec2i(1, 0)) - twice);
    let down = abs(sample_at(pixel + vec2i(0, 1)) + sample_at(pixel - vec2i(0, 1)) - twice);
    let is_grazed = (samples[sample_index(vec2u(pixel))] & GRAZED) != 0u;
    return is_grazed || any(max(across, down) > vec4f(job.bend));
}

// Lists the pixels that need all their samples, a tile's together, and sizes the dispatch that will trace them.
@compute @workgroup_size(64)
fn find_edges(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    if group.x == 0u && lane == 0u {
        atomicStore(&edges.counts[1u - job.turn], 0u);
        atomicStore(&launch[1u - job.turn][1], 0u);
    }
    let pixel = tile_pixel(group.x, lane);
    let is_listed = all(pixel < job.size) && is_on_edge(vec2i(pixel));
    if lane == 0u {
        atomicStore(&found, 0u);
    }
    workgroupBarrier();
    var place = 0u;
    if is_listed {
        place = atomicAdd(&found, 1u);
    }
    workgroupBarrier();
    let count = atomicLoad(&found);
    if lane == 0u && count > 0u {
        first_found = atomicAdd(&edges.counts[job.turn], count);
        let per_row = 64u / job.rays_per_edge * EDGE_GROUPS_PER_ROW;
        let rows = (first_found + count + per_row - 1u) / per_row;
        if (rows - 1u) * per_row >= first_found {
            atomicStore(&launch[job.turn][0], EDGE_GROUPS_PER_ROW);
            atomicMax(&launch[job.turn][1], rows);
            atomicStore(&launch[job.turn][2], 1u);
        }
    }
    workgroupBarrier();
    if is_listed {
        edges.pixels[first_found + place] = pixel.x | (pixel.y << 16u);
    }
}

// Fills the picture from coarse samples.
@compute @workgroup_size(8, 8)
fn stretch(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(picture);
    let place = (vec2f(id.xy) + 0.5) * vec2f(job.size) / vec2f(size) - 0.5;
    let low = vec2i(floor(place));
    let part = fract(place);
    let upper = mix(sample_at(low), sample_at(low + vec2i(1, 0)), part.x);
    let lower = mix(sample_at(low + vec2i(0, 1)), sample_at(low + vec2i(1, 1)), part.x);
    if all(id.xy < size) {
        textureStore(picture, id.xy, mix(upper, lower, part.y));
    }
}
