@group(0) @binding(0) var<storage, read_write> launch: array<array<atomic<u32>, 3>, 2>;

var<workgroup> found: atomic<u32>;
var<workgroup> first_found: u32;

fn packed_sample(pixel: vec2i) -> u32 {
    return samples[sample_index(vec2u(clamp(pixel, vec2i(), vec2i(job.size) - 1)))];
}

fn sample_at(pixel: vec2i) -> vec4f {
    return unpack4x8unorm(packed_sample(pixel) | GRAZED);
}

// A bit for each pixel of a tile's column that is on an edge.
fn edges_in_column(top: vec2i) -> u32 {
    var bits = 0u;
    var above = sample_at(top - vec2i(0, 1));
    var here = sample_at(top);
    for (var row = 0u; row < 8u; row++) {
        let pixel = top + vec2i(0, i32(row));
        let below = sample_at(pixel + vec2i(0, 1));
        let across = abs(sample_at(pixel + vec2i(1, 0)) + sample_at(pixel - vec2i(1, 0)) - 2.0 * here);
        let is_bent = any(max(across, abs(above + below - 2.0 * here)) > vec4f(job.bend));
        let is_grazed = (packed_sample(pixel) & GRAZED) != 0u;
        bits |= u32((is_bent | is_grazed) & all(vec2u(pixel) < job.size)) << row;
        above = here;
        here = below;
    }
    // Between two edges that are so close, there may be detail that no ray has met.
    let between = (2u << firstLeadingBit(bits | 1u)) - (bits & (~bits + 1u));
    return select(0u, between, bits != 0u);
}

// Lists the pixels that need all their samples, a tile's together, and sizes the dispatch that will trace them.
// A workgroup takes eight tiles.
@compute @workgroup_size(64)
fn find_edges(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    if group.x == 0u && lane == 0u {
        atomicStore(&edges.counts[1u - job.turn], 0u);
        atomicStore(&launch[1u - job.turn][1], 0u);
    }
    let tile = 8u * group.x + lane / 8u;
    let top = tile_pixel(tile, lane % 8u);
    var bits = select(0u, edges_in_column(vec2i(top)), tile < job.tile_count);
    if lane == 0u {
        atomicStore(&found, 0u);
    }
    workgroupBarrier();
    var place = 0u;
    if bits != 0u {
        place = atomicAdd(&found, countOneBits(bits));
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
    for (; bits != 0u; bits &= bits - 1u) {
        edges.pixels[first_found + place] = top.x | ((top.y + firstTrailingBit(bits)) << 16u);
        place++;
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
