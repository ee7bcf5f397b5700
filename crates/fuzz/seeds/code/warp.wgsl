fn warp(p: vec3f, time: f32) -> vec3f {
    var m = mat2x2f(cos(time), sin(time), -sin(time), cos(time));
    m[1].x = f32(bitcast<u32>(p.y) >> 3u & 7u) % 2.0;
    return select(vec3f(m * m * p.xz, p.y).xzy, p, p > vec3f());
}
