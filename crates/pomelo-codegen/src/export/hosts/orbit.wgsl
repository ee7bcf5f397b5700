var<private> camera_eye: vec3f;
var<private> camera_up: vec3f;

// Turns the camera about its target. With the mouse in the middle, or not yet pressed, it is where it started.
fn orbit(mouse: vec2f) {
    let drag = select(vec2f(0.0), 0.5 - mouse / iResolution.xy, any(mouse != vec2f(0.0)));
    let back = EYE - TARGET;
    let tilt = spin(vec2f(1.0, 0.0), 1.6 * drag.y);
    let half_turn = -3.1415927 * drag.x;
    let turn = vec4f(sin(half_turn) * $POLE, cos(half_turn));
    camera_eye = TARGET + unrotate(tilt.x * back + tilt.y * length(back) * UP, turn);
    camera_up = unrotate(tilt.x * UP - tilt.y * normalize(back), turn);
}
