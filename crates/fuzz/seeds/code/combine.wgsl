fn combine(a: f32, b: f32, way: i32) -> f32 {
    switch way % 3 { case 0, 1: { return min(a, b); } default: { break; } }
    var x = a; /* Halve it. */
    loop { x /= 2; continuing { break if x < b; } }
    while x < 0.0 { x += 1.0; }
    return x;
}
