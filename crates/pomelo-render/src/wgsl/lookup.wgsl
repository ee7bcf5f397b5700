// The scene, from the pruned grid.
@group(2) @binding(0) var<uniform> grid: Lookup;
@group(2) @binding(1) var<storage, read> lists: array<u32>;
// At the middle of each cell, measured in cells: the distance and the safe step. Then how steep the field is, up to 1.
@group(2) @binding(2) var far_field: texture_3d<f32>;
@group(2) @binding(3) var blended: sampler;

const PRUNES = false;

// Interpolation is good enough to step by, closer than it is good enough to shade by.
const NEAR_FOR_STEPS = 1.0;

// Just outside the grid, a whole list up to this long is run in place of an estimate.
const WHOLE_LIST = 0u;
const AFFORDABLE = 128u;

fn choose(place: u32, at: u32, a: Outcome, b: Outcome, radius: f32) -> f32 {
    return 1.0;
}

fn look_ahead(done: u32, place: u32, end: u32) {}

fn in_cells(p: vec3f) -> vec3f {
    var within = p;
    if HAS_LOOPS {
        within -= grid.period * floor((p - grid.corner) / max(grid.period, vec3f(1e-20)));
    }
    return (within - grid.low) * (1.0 / grid.cell_size);
}

fn within_grid(place: vec3f) -> vec3f {
    return clamp(place, vec3f(0.5), grid.size - 0.5);
}

fn far_sample(place: vec3f) -> vec3f {
    return textureSampleLevel(far_field, blended, place / grid.size, 0.0).xyz;
}

fn coarse_cell(place: vec3f) -> u32 {
    return lists[grid.cells + place_in_level(vec3u(place), grid.bricks)];
}

fn finest_cell(coarse: u32, place: vec3f) -> u32 {
    var word = coarse;
    var finer = place;
    while word >= IS_BRICK {
        finer = 4.0 * fract(finer);
        word = lists[(word & ADDRESS) + place_in_brick(vec3u(finer))];
    }
    return word;
}

fn list_at(p: vec3f) -> u32 {
    let place = in_cells(p);
    if grid.margin < 0.0 || any(place != within_grid(place)) {
        return grid.outside;
    }
    return finest_cell(coarse_cell(place), place) & ADDRESS;
}

// The distance to what is inside the grid, from a point outside it, and the safe step. The nearest surface is taken
// to be the one that is nearest to the grid's side, in the direction that the field falls there.
fn from_outside(place: vec3f, side: vec3f, at_side: vec3f) -> vec2f {
    let away = distance(place, side);
    let inner = max(at_side.xy, vec2f(0.0));
    let onward = away * vec2f(at_side.z, 1.0);
    let rising = saturate(at_side.x - far_sample(side + (side - place) / away).x);
    let cells = sqrt(inner * inner + onward * onward + vec2f(2.0 * away * inner.x * rising, 0.0));
    return max(cells * grid.cell_size, (away * grid.cell_size + grid.margin) * vec2f(at_side.z, 1.0));
}

// The distance and the safe step. Shading depends on a distance only below `enough`. With EMPTY, none is interpolated.
fn sampled(p: vec3f, enough: f32, is_for_a_step: bool) -> vec2f {
    let cells = enough / grid.cell_size;
    let near = max(select(min(cells + 0.5, NEAR), 0.7 * cells + 0.4, is_for_a_step), NEAR_FOR_STEPS);
    var list = grid.outside;
    var slope = grid.outside_slope;
    var ceiling = vec2f(EMPTY);
    if grid.margin >= 0.0 {
        let place = in_cells(p);
        let held = within_grid(place);
        let far = far_sample(held);
        let coarse = coarse_cell(held);
        if any(place != held) {
            ceiling = from_outside(place, held, far);
            if !is_for_a_step && ceiling.x < 1.5 * enough && lists[WHOLE_LIST] <= AFFORDABLE {
                list = WHOLE_LIST;
                ceiling.x = EMPTY;
            } else if has_floor() {
                return min(vec2f(to_floor(p)), ceiling);
            }
        } else if far.y > near && enough < EMPTY {
            // Interpolation overstates the distance to a small shape, less so further from it.
            return vec2f(far.x, far.y - 0.4 / far.y) * grid.cell_size;
        } else {
            let word = finest_cell(coarse, place);
            list = word & ADDRESS;
            slope = cell_slope(word);
        }
    }
    charge_list(f32(lists[list]));
    let exact = run(list, p, false, 0.0).distance;
    return min(vec2f(exact, exact / slope), ceiling);
}

fn is_exact(p: vec3f) -> bool {
    return grid.margin < 0.0 || all(in_cells(p) == within_grid(in_cells(p)));
}

fn distance_at(p: vec3f) -> f32 {
    return run(list_at(p), p, false, 0.0).distance;
}

fn find_material(p: vec3f) -> Material {
    return run(list_at(p), p, true, 0.0).material;
}
