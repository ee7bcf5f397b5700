// The distance to nothing.
const EMPTY = 1e10;

// The most copies of a shape that one point visits.
const MAX_COPIES = 4096.0;

fn splat(x: f32) -> vec3f {
    return vec3f(x);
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

// A table is where its rows start, and how many there are.
fn rows(table: vec2f) -> i32 {
    return i32(table.y);
}

fn row(table: vec2f, i: i32) -> vec4f {
    return table_row(i32(table.x) + i);
}
