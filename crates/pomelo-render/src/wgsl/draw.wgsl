var<workgroup> ray_colors: array<vec4f, 64>;

// A pixel, with its colour premultiplied.
fn composited(color: vec4f, top_left: vec2f) -> vec4f {
    return select(vec4f(over_backdrop(color, top_left + 0.5), 1.0), color, job.layer == LAYER_CUTOUT || job.layer == LAYER_OVERLAY);
}

fn show(pixel: vec2u, color: vec4f) {
    textureStore(picture, pixel, select(vec4f(color.rgb / max(color.a, 1e-6), color.a), color, job.layer == LAYER_OVERLAY));
}

// One ray for each thread: through the middle of a tile's pixels, or through the samples of the pixels on edges.
// One entry point serves both, so that the scene is compiled once.
@compute @workgroup_size(64)
fn draw(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    var pixel = vec2u();
    var offset = vec2f(0.5);
    var has_ray = false;
    if job.mode == MODE_EDGES {
        let per_group = 64u / job.rays_per_edge;
        let edge = (group.y * EDGE_GROUPS_PER_ROW + group.x) * per_group + lane / job.rays_per_edge;
        has_ray = lane < per_group * job.rays_per_edge && edge < atomicLoad(&edges.counts[job.turn]);
        if has_ray {
            pixel = vec2u(edges.pixels[edge] & 0xffffu, edges.pixels[edge] >> 16u);
            offset = sample_offset(i32(lane % job.rays_per_edge));
        }
    } else {
        pixel = tile_pixel(group.x, lane);
        has_ray = all(pixel < job.size);
    }

    let top_left = vec2f(job.origin + pixel);
    var color = vec4f();
    var hit = Hit();
    var gridded = vec4f();
    if has_ray {
        let ray = camera_ray(top_left + offset);
        let seen = see(Ray(ray.origin, ray.direction, job.fineness * ray.width, job.fineness * ray.spread, ray.start));
        hit = seen.hit;
        color = with_cutaway(seen.color, hit, (top_left + offset) / frame.resolution.y);
        note_if_cut_short();
        note_if_overworked(is_overworked());
        gridded = with_ground(color, ray, hit);
        // The grid's lines are smooth already, so the search for edges must not see them.
        color = select(gridded, color, job.mode == MODE_FINE);
    }

    if job.mode == MODE_EDGES {
        ray_colors[lane] = color;
        workgroupBarrier();
        if has_ray && lane % job.rays_per_edge == 0u {
            for (var other = 1u; other < job.rays_per_edge; other++) {
                color += ray_colors[lane + other];
            }
            show(pixel, composited(color / f32(job.rays_per_edge), top_left));
        }
    } else if has_ray {
        let shown = composited(color, top_left);
        samples[sample_index(pixel)] = (pack4x8unorm(shown) & ~GRAZED) | select(0u, GRAZED, hit.grazed);
        if job.mode == MODE_FINE {
            show(pixel, composited(gridded, top_left));
        }
    }
}
