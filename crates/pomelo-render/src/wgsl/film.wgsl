// The picture being drawn. A workgroup takes a tile of 8 x 8 pixels.
const MODE_FINE = 1u;
const MODE_EDGES = 2u;

const LAYER_CUTOUT = 1u;
const LAYER_DEPTH = 2u;
const LAYER_NORMAL = 3u;
const LAYER_OVERLAY = 5u;

// Refining is dispatched in rows of this many workgroups.
const EDGE_GROUPS_PER_ROW = 64u;

// The lowest bit of a sample's alpha: its ray passed close to something that it may have missed.
const GRAZED = 0x1000000u;

struct Edges {
    counts: array<atomic<u32>, 2>,
    cut_short: atomic<u32>,
    overworked: atomic<u32>,
    pixels: array<u32>,
}

@group(1) @binding(0) var<uniform> job: Job;
// What the ray through each pixel's middle saw.
@group(1) @binding(1) var<storage, read_write> samples: array<u32>;
@group(1) @binding(2) var<storage, read_write> edges: Edges;
@group(1) @binding(3) var picture: texture_storage_2d<rgba8unorm, write>;

fn tile_pixel(group: u32, lane: u32) -> vec2u {
    let tiles = (job.size + 7u) / 8u;
    var tile = job.first_tile + group;
    if job.tile_stride > 1u {
        tile = tile * job.tile_stride % (tiles.x * tiles.y);
    }
    // GPUs have no integer division.
    let tile_row = u32((f32(tile) + 0.5) / f32(tiles.x));
    return 8u * vec2u(tile - tile_row * tiles.x, tile_row) + vec2u(lane % 8u, lane / 8u);
}

fn sample_index(pixel: vec2u) -> u32 {
    return pixel.y * job.size.x + pixel.x;
}

// Mesa's software driver ends all of a thread's loops once they have gone round 65,535 times together.
// Then this one ends early too.
fn note_if_cut_short() {
    var last = 1u;
    for (var left = job.test_loop; left != 0u; left >>= 1u) {
        last = left;
    }
    if last != 1u {
        atomicAdd(&edges.cut_short, 1u);
    }
}

fn note_if_overworked(has_stopped: bool) {
    if has_stopped {
        atomicStore(&edges.overworked, 1u);
    }
}
