// Each heading starts one code node. Together they use all that one may.

// # operators
const HALF = 7 / 2;
const BIG = 0x9e3779b9;
const WRAPPED = vec2(-7.5, 7.5) % 2;
fn shape(p: vec3f) -> f32 {
    let q = 4.0 * p;
    let cell = vec3i(floor(q));
    var sum = dot(q % 1.5 + 2 % (abs(q) + 1), vec3(1, 2, 3)) + q.x % -0.7 + HALF * q.y + WRAPPED.x - -1.0;
    sum += f32((cell % 3).x + cell.y / 2 + (-cell.z) % -2) + round(floor(q.x) + 0.5) + 0x1.8p1 + 1f + .5 / sign(q).y;
    sum %= 20;
    sum -= q.x - q.y;
    sum *= 1 + 1;
    return sum / (2 * 3) + 1 / 2 + f32(u32(q.z)) + 2 * fma(q.x, q.y + 1.0, 3);
}

// # bits
const BIG = 0x9e3779b9;
fn shape(p: vec3f) -> f32 {
    let cell = vec3i(floor(5.0 * p));
    var bits = (bitcast<u32>(cell.x) * BIG) ^ BIG ^ 4294967295 ^ 0xFFu;
    bits >>= u32(cell.y + 100);
    bits |= 1 << 20;
    bits += (~bits << 3) % 7;
    let signed = (cell >> vec3(1u)) & vec3(-2);
    let unit = bitcast<f32>((bits >> 9u) | 0x3f800000u) + f32(bitcast<vec2i>(floor(p.xy) + 0.5).y >> 28);
    let held = clamp(signed, vec3(-2), vec3(3)) * sign(cell) + abs(cell) + min(cell, vec3i());
    bits += dot(abs(vec2u(bits, 3u)), vec2u(BIG, 5u)) + u32(dot(cell, vec3(7, -3, 2)));
    return unit + f32(held.x + held.z + i32(max(bits & 3u, 1))) + f32(bool(cell.z)) + f32(1 << 40) * 1e-12;
}

// # truth
fn shape(p: vec3f) -> f32 {
    let low = p < vec3f(0.1);
    let odd = (vec3i(floor(3.0 * p)) & vec3(1)) != vec3(0);
    var both = (low & !odd) | (p.yzx >= p);
    both &= low == odd.zyx;
    let whole = select(vec3(1, 2, 3), vec3i(-4), both) + vec3i(select(low, odd, both));
    let is_odd = ((odd.x | odd.y) & !all(odd)) && (any(low) || (p.x > p.y) == low.z);
    return f32(whole.x + whole.y) + 2.0 * select(p.x, select(1, 2.5, is_odd), all(low.x)) + select(p, -p, is_odd).z;
}

// # matrices
alias Turn = mat2x2f;
fn turn(angle: f32) -> Turn {
    return Turn(cos(angle), sin(angle), -sin(angle), cos(angle));
}
fn shape(p: vec3f) -> f32 {
    var wide = mat3x2(vec2(1.0, 2.0), p.xy, vec2f(0.5, -1));
    wide[2].y += p.z;
    var flat = turn(p.x) * wide * p;
    flat *= turn(0.3) * 2.0 - mat2x2<f32>();
    let back = flat * wide;
    return flat.x + 0.5 * flat.y + back[i32(p.y > 0.0)] + (0.5 * wide + wide)[1][0];
}

// # structs, arrays and pointers
struct Blob { in: vec3f, length: f32, sizes: array<f32, 2> }
const COUNT = 3;
const BLOBS = array<Blob, COUNT>(Blob(vec3f(), 0.3, array<f32, 2>(1, 2)), Blob(), Blob(vec3(1, 0, 0), 0.2, array<f32, 2>()));
fn pair(x: f32) -> array<f32, 2> {
    return array<f32, 2>(x, -2 * x);
}
fn grow(blob: ptr<function, Blob>, by: array<f32, 2>) {
    (*blob).length += by[0] * blob.sizes[1];
    blob.sizes = by;
}
fn shape(p: vec3f) -> f32 {
    var blobs = BLOBS;
    var spare: array<vec2f, 2>;
    var nearest = 9.0;
    let least = &nearest;
    for (var i = 0u; i < COUNT; i++) {
        var blob = blobs[i];
        grow(&blob, pair(p.y));
        spare[i % 2].y += blob.sizes[1];
        *least = min(*least, distance(p, blob.in) - blob.length);
    }
    _ = pair(1);
    return nearest + spare[0].y + Blob(p, 1, pair(p.z)).sizes[1];
}

// # control flow
fn shape(p: vec3f) -> f32 {
    let start = i32(floor(4.0 * p.x));
    var sum = 0.0;
    var i = start;
    loop {
        if i % 3 == 0 { continue; } else if (i > 5) { break; } else { sum += f32(i); }
        continuing {
            i++;
            break if i > start + 4;
        }
    }
    while (sum > 1.0) && (i < 20) { sum /= 2; i += 1; }
    for (var j = 0; ; j++) {
        switch u32(j + start + 40) % 5 {
            case 0, 3: { sum += 1.0; }
            case 1 { continue; }
            case 4, default { if p.y > 0.0 { break; } sum -= 0.25; }
        }
        if j >= 3 { break; }
    }
    if p.z < -0.5 { return -sum; }
    return sum;
}

// # names
fn shape(p: vec3f, half: f32, out: vec2f, time: f32) -> f32 {
    let mix = p.x; // Not the function.
    let lerp = saturate(p.y);
    let clamp = fract(mix) + saturate(lerp);
    let gl_Position = p.z % 0.3;
    let a__b = 1.0;
    let rem = a__b % 0.4;
    let corner = corner(p.xy);
    var float = half + out.y + time;
    {
        let float = float * 2.0;
        let sample = float + 1.0;
        if sample > 9.0 { return sample; }
    }
    return mix + lerp + clamp + gl_Position + rem + corner + float;
}

// # functions
fn shape(p: vec3f) -> f32 {
    let unit = 0.9 * normalize(p);
    let angles = acos(unit) + asin(unit) + atan(p) + atan2(p, p.yzx) + radians(degrees(p)) + tan(unit) + cos(p) + sin(p);
    let powers = cosh(unit) + sinh(unit) + tanh(p) + exp(unit) + exp2(unit) + log(unit + 1) + log2(unit + 1) + sqrt(unit + 1);
    let steps = ceil(p) + floor(p) + trunc(p) + fract(p) + step(p, p.zxy) + smoothstep(vec3f(-1), vec3f(1), p);
    let rest = inverseSqrt(unit + 1) + pow(unit + 1, unit) + reflect(p, unit) + cross(p, unit.yzx) + mix(p, unit, 0.3);
    return dot(angles + powers + steps + rest, vec3(0.1, 0.2, 0.3)) + length(p.x) + pow(2, 3) + max(p.x, 0);
}
