//! Random use of the viewport.

use egui::{Event, Key, PointerButton, Pos2, vec2};
use fastrand::Rng;

use super::viewport;
use crate::driver::{CTRL, Driver, NONE, SHIFT};

const KEYS: [Key; 16] = {
    use Key::*;
    [G, R, S, D, Q, K, C, F, M, Slash, Num1, Num7, Num5, Home, Delete, Escape]
};

/// Mostly a handle or a control, or else anywhere below the menus.
fn target(rng: &mut Rng, editor: &Driver) -> Pos2 {
    use egui_kittest::kittest::Queryable;
    let word = rng
        .choice(["Move ", "Rotate ", " +", "Scale ", "oint", "Add a ", "Carve", " at ", "Loop", "Viewport"])
        .unwrap();
    let marks: Vec<_> = editor.harness.query_all_by_label_contains(word).map(|node| node.rect().center()).collect();
    rng.choice(marks).filter(|at| at.y > 40.0).unwrap_or_else(|| Pos2::new(640.0 * rng.f32(), 70.0 + 380.0 * rng.f32()))
}

#[test]
fn random_actions_undo_to_the_start() {
    let mut editor = viewport(
        r#"output: "all", nodes: {
        "outline": (kind: "polygon"),
        "solid": (kind: "extrude", wires: {"shape": "outline"}),
        "block": (kind: "box", values: {"center": (1, 0, 0)}),
        "all": (kind: "union", wires: {"shapes": ["solid", "block"]}),
    }"#,
    );
    let (start, mut rng) = (editor.scene().clone(), Rng::with_seed(1));
    for _ in 0..250 {
        let (from, modifiers) = (target(&mut rng, &editor), rng.choice([NONE, NONE, SHIFT, CTRL]).unwrap());
        let to = from + vec2(rng.f32() - 0.5, rng.f32() - 0.5) * 300.0;
        match rng.u8(..12) {
            0..3 => editor.click_with(PointerButton::Primary, modifiers, from),
            3..7 => editor.stroke(PointerButton::Primary, modifiers, &[from, to]),
            7 => editor.send(Event::Zoom(0.5 + rng.f32())),
            _ => editor.press(NONE, rng.choice(KEYS).unwrap()),
        }
    }
    editor.press(NONE, Key::Escape);
    let mut edits = 0;
    while editor.session().history().can_undo() && edits < 250 {
        editor.press(CTRL, Key::Z);
        edits += 1;
    }
    assert!(*editor.scene() == start && edits > 10, "{edits} edits");
}
