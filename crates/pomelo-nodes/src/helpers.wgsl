// The distance to nothing.
const EMPTY = 1e10;

// The most copies of a shape that one point visits.
const MAX_COPIES = 4096.0;

const TAU = 6.2831853;

fn splat(x: f32) -> vec3f {
    return vec3f(x);
}

// A scale that varies must not make a shape empty, since rays would then leap past the rest of it.
fn nonzero(scale: vec3f) -> vec3f {
    return select(scale, vec3f(1e-12), scale == vec3f(0.0));
}

// A disc is a 2D shape's middle, and how deep its distance gets at most.
fn moved_disc(disc: vec3f, center: vec3f) -> vec3f {
    return disc + vec3f(center.x, center.y, 0.0);
}

// The quaternion turns about Z.
fn turned_disc(disc: vec3f, q: vec4f) -> vec3f {
    return unrotate(disc, vec4f(-q.xyz, q.w));
}

fn disc_of_either(a: vec3f, b: vec3f) -> vec3f {
    return vec3f(0.5 * (a.xy + b.xy), max(a.z, b.z));
}

fn disc_of_both(a: vec3f, b: vec3f) -> vec3f {
    return select(a, b, b.z < a.z);
}

fn bottomless_disc(disc: vec3f) -> vec3f {
    return vec3f(disc.xy, EMPTY);
}

fn outside_any_repeat(index: f32) -> f32 {
    return index;
}

// The quaternion that turns about X, then Y, then Z.
fn euler(angles: vec3f) -> vec4f {
    let s = sin(radians(angles) * 0.5);
    let c = cos(radians(angles) * 0.5);
    return vec4f(s * c.yzx * c.zxy + vec3f(-1.0, 1.0, -1.0) * c * s.yzx * s.zxy, c.x * c.y * c.z + s.x * s.y * s.z);
}

// The quaternion that turns about Z.
fn about_z(angle: f32) -> vec4f {
    return vec4f(0.0, 0.0, sin(radians(angle) * 0.5), cos(radians(angle) * 0.5));
}

// A 2D shape turns only about Z.
fn euler_z(angles: vec3f) -> vec4f {
    return about_z(angles.z);
}

// Undoes the turn of quaternion q.
fn unrotate(p: vec3f, q: vec4f) -> vec3f {
    let across = 2.0 * cross(p, q.xyz);
    return p + q.w * across + cross(across, q.xyz);
}

// Turns a point of the plane anticlockwise, by radians.
fn spin(p: vec2f, angle: f32) -> vec2f {
    return cos(angle) * p + sin(angle) * vec2f(-p.y, p.x);
}

// The distance to a corner, from how far a point is beyond each of its two faces.
fn corner(beyond: vec2f) -> f32 {
    return length(max(beyond, vec2f(0.0))) + min(max(beyond.x, beyond.y), 0.0);
}

// The same for three faces.
fn corner3(beyond: vec3f) -> f32 {
    return corner(vec2f(corner(beyond.xy), beyond.z));
}

fn median(v: vec3f) -> f32 {
    return max(min(v.x, v.y), min(max(v.x, v.y), v.z));
}

// The angle of a point, in radians from +Y toward +X.
fn bearing(p: vec2f) -> f32 {
    return atan2(p.x, select(p.y, 1e-18, abs(p.y) < 1e-18));
}

// The unit vector at that angle.
fn heading(angle: f32) -> vec2f {
    return vec2f(sin(angle), cos(angle));
}

// The nearest whole number from `least` to `most`.
fn whole_number(x: f32, least: f32, most: f32) -> f32 {
    return clamp(floor(x + 0.5), least, most);
}

// Folds the plane, cut into equal sectors, onto the right half of the sector around +Y.
fn fold_sectors(p: vec2f, sectors: f32) -> vec2f {
    let turned = spin(p, floor(bearing(p) * sectors / TAU + 0.5) * TAU / sectors);
    return vec2f(abs(turned.x), turned.y);
}

fn to_segment(p: vec2f, start: vec2f, end: vec2f) -> f32 {
    let along = end - start;
    return distance(p - start, along * saturate(dot(p - start, along) / max(dot(along, along), 1e-30)));
}

// The distance to the side that runs level from the Y axis to `rim`.
fn to_flat_side(p: vec2f, rim: vec2f) -> f32 {
    let beyond = p - rim;
    return select(beyond.y, length(max(beyond, vec2f(0.0))), beyond.y > 0.0);
}

// The distance to an arc that reaches `sweep` degrees in all, evenly to both sides of +Y.
fn to_arc(p: vec2f, radius: f32, sweep: f32) -> f32 {
    let end = heading(0.5 * radians(clamp(sweep, 0.0, 360.0)));
    let to_end = distance(vec2f(abs(p.x), p.y), radius * end);
    return select(to_end, abs(length(p) - radius), p.y > end.y * length(p));
}

// The distance to a trapezoid around the Y axis, from the half widths of its ends. p.x is not negative.
fn to_trapezoid(p: vec2f, bottom: f32, top: f32, height: f32) -> f32 {
    let beyond_end = vec2f(p.x - select(top, bottom, p.y < 0.0), abs(p.y) - 0.5 * height);
    let to_side = to_segment(p, vec2f(bottom, -0.5 * height), vec2f(top, 0.5 * height));
    let away = min(to_side, length(vec2f(max(beyond_end.x, 0.0), beyond_end.y)));
    let is_inside = beyond_end.y < 0.0 && (p.x - 0.5 * (bottom + top)) * height < (top - bottom) * p.y;
    return select(away, -away, is_inside);
}

// The solid with `meeting` faces at each corner, and `sides` to each face. An edge along X crosses +Z.
// Three of its mirror planes bring any point in front of one half of that edge.
fn to_platonic(p: vec3f, radius: f32, sides: f32, meeting: f32) -> f32 {
    let tilt = cos(0.5 * TAU / vec2f(sides, meeting));
    let third_plane = vec3f(-tilt, sqrt(1.0 - dot(tilt, tilt)));
    var q = p;
    for (var i = 0; i < 5; i++) {
        q = vec3f(abs(q.xy), q.z);
        q -= 2.0 * min(dot(q, third_plane), 0.0) * third_plane;
    }
    let tip = max(radius, 0.0) * normalize(vec2f(third_plane.z, tilt.x));
    let normal = normalize(vec2f(third_plane.z, tilt.y));
    let from_edge = q - vec3f(min(q.x, tip.x), 0.0, tip.y);
    let is_over_face = from_edge.y * normal.y > from_edge.z * normal.x;
    return select(length(from_edge), dot(from_edge.yz, normal), is_over_face);
}

// Mixes the bits of four integers, so that every GPU gets the same random numbers.
fn scramble(keys: vec4u) -> vec4u {
    let first = (keys ^ (keys >> vec4u(15u))) * 0x9e3779b1u;
    let second = (first ^ (first >> vec4u(14u))) * 0x6a09e667u;
    return second ^ (second >> vec4u(16u));
}

// One integer for a cell of a grid and a seed.
fn cell_key(cell: vec3f, seed: f32) -> u32 {
    let parts = vec4u(vec4i(clamp(floor(vec4f(cell, seed + 0.5)), vec4f(-1e9), vec4f(1e9))));
    return parts.x * 0x3c6ef373u + parts.y * 0x510e527fu + parts.z * 0x1f83d9abu + parts.w * 0x5be0cd19u + 0x243f6a88u;
}

// Four random numbers from 0 to 1 for a cell of a grid.
fn cell_randoms(cell: vec3f, seed: f32) -> vec4f {
    let keys = cell_key(cell, seed) + vec4u(0u, 0x428a2f98u, 0x71374491u, 0x3956c25bu);
    return vec4f(scramble(keys) >> vec4u(8u)) / 16777216.0;
}

// The lesser of a and b, rounded off where they are within k of each other.
fn smin(a: f32, b: f32, k: f32) -> f32 {
    let overlap = max(k - abs(a - b), 0.0);
    return min(a, b) - overlap * overlap * (0.25 / max(k, 1e-20));
}

// Rises from 0 to 1 as the lead goes from -k to k.
fn fade(lead: f32, k: f32) -> f32 {
    return smoothstep(-1.0, 1.0, lead / max(k, 1e-20));
}

// How many cells lie in the block from first to last.
fn cell_count(first: vec3f, last: vec3f) -> f32 {
    let size = max(last - first + 1.0, vec3f(1.0));
    return min(size.x * size.y * size.z, MAX_COPIES);
}

// The cell after this one, counting along X, then Y, then Z.
fn next_cell(cell: vec3f, first: vec3f, last: vec3f) -> vec3f {
    if cell.x < last.x {
        return vec3f(cell.x + 1.0, cell.yz);
    }
    return select(vec3f(first.xy, cell.z + 1.0), vec3f(first.x, cell.y + 1.0, cell.z), cell.y < last.y);
}

// What users' code takes and gives passes through these. NaN fails every comparison.
fn as_whole(x: f32) -> i32 {
    return i32(whole_number(x, -1e9, 1e9));
}

fn finite_distance(x: f32) -> f32 {
    return select(EMPTY, max(x, -EMPTY), x < EMPTY);
}

fn finite_number(x: f32) -> f32 {
    return select(0.0, x, abs(x) < 1e30);
}

fn finite_vector(v: vec3f) -> vec3f {
    return select(vec3f(0.0), v, abs(v) < vec3f(1e30));
}

// A table is where its rows start, and how many there are.
fn rows(table: vec2f) -> i32 {
    return i32(table.y);
}

fn row(table: vec2f, i: i32) -> vec4f {
    return table_row(i32(table.x) + i);
}
