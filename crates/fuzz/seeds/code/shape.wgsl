// radius = 0.5
// lift = (0, 1)
// bounds = 2 * radius + (0, 1, 0)
// slope = 1.5
const N = 3;
alias Row = array<f32, N>;
struct Ball { at: vec3f, sizes: Row }
fn grow(size: ptr<function, f32>) { *size += 0.1; }
fn shape(p: vec3f, radius: f32, lift: vec2f, times: i32, hollow: bool) -> f32 {
    var ball = Ball(vec3f(lift, 0.0), Row(1.0, 2.0, radius));
    var d = sd_box(p - ball.at, vec3f(1), 0.1);
    for (var i = 0; i < N; i++) {
        if hollow && i > times { continue; } else { grow(&d); }
        ball.sizes[i] *= 0.5;
        d = smin(d, length(p) - ball.sizes[i], 0.2);
    }
    return d;
}
