//! Random use.

use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, TouchPhase, vec2};
use fastrand::Rng;
use pomelo_scene::{Scene, random};

use crate::driver::{CTRL, Driver, Memory, NONE, SHIFT, Start};

/// The menu bar is left alone, and so are the keys that open or write files, or bring up the viewport.
const KEYS: [(Modifiers, Key); 32] = [
    (NONE, Key::Space),
    (NONE, Key::Enter),
    (NONE, Key::Enter),
    (NONE, Key::Escape),
    (NONE, Key::Escape),
    (NONE, Key::Tab),
    (NONE, Key::Delete),
    (NONE, Key::ArrowDown),
    (NONE, Key::Home),
    (NONE, Key::F),
    (NONE, Key::F),
    (NONE, Key::F1),
    (NONE, Key::F2),
    (NONE, Key::O),
    (NONE, Key::M),
    (NONE, Key::U),
    (NONE, Key::B),
    (NONE, Key::Minus),
    (NONE, Key::L),
    (CTRL, Key::Delete),
    (SHIFT, Key::D),
    (CTRL, Key::Z),
    (CTRL, Key::Z),
    (CTRL, Key::Y),
    (CTRL, Key::G),
    (CTRL.plus(SHIFT), Key::G),
    (CTRL, Key::J),
    (CTRL, Key::L),
    (CTRL, Key::F),
    (CTRL, Key::C),
    (CTRL, Key::X),
    (SHIFT, Key::Space),
];
const TEXTS: [&str; 9] = ["1", "-0,5", "1e38", "2*(", "sp", "un", "tr", "par", "é\"\\"];

/// Mostly a node, one of its pins or a widget, since random points seldom hit anything.
fn target(rng: &mut Rng, editor: &Driver) -> Pos2 {
    let room = egui::Rect::from_min_max(egui::pos2(0.0, 40.0), egui::pos2(1000.0, 600.0));
    let on_node = |rng: &mut Rng| {
        let graph = editor.scene().graph(editor.session().group())?;
        let (name, node) =
            rng.choice(graph.iter().filter(|(name, _)| room.intersects(editor.card(name))).collect::<Vec<_>>())?;
        let kind = editor.scene().kind_of(node).ok()?;
        Some(match rng.u8(..4) {
            0 => editor.inlet(name, &rng.choice(&kind.inputs)?.name),
            1 => editor.outlet(name, &rng.choice(&kind.outputs)?.name),
            2 => editor.header(name),
            _ => editor.card(name).lerp_inside(vec2(rng.f32(), rng.f32())),
        })
    };
    let aimed = match rng.u8(..10) {
        0..6 => on_node(rng),
        6..9 => rng.choice(editor.harness.ctx.interactive_rects_last_pass()).map(|rect| rect.center()),
        _ => None,
    };
    aimed.filter(|at| room.contains(*at)).unwrap_or_else(|| room.lerp_inside(vec2(rng.f32(), rng.f32())))
}

pub fn act(rng: &mut Rng, editor: &mut Driver) {
    let (from, to) = (target(rng, editor), target(rng, editor));
    let modifiers = rng.choice([NONE, NONE, NONE, NONE, SHIFT, CTRL, Modifiers::ALT]).unwrap();
    let button = if rng.u8(..6) == 0 { PointerButton::Secondary } else { PointerButton::Primary };
    let key = |(modifiers, key), pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
    match rng.u8(..20) {
        0..5 => editor.stroke(button, modifiers, &[from]),
        5..9 => editor.stroke(button, modifiers, &[from, to]),
        9 => {
            // A key in the middle of a drag.
            editor.hover(from);
            editor.button(button, true, modifiers);
            editor.harness.input_mut().events.push(key(rng.choice(KEYS).unwrap(), true));
            editor.hover(to);
            editor.button(button, false, NONE);
        }
        10..16 => {
            let keys = rng.choice(KEYS).unwrap();
            editor.send(key(keys, true));
            editor.send(key(keys, false));
        }
        16..18 => editor.send(Event::Text(rng.choice(TEXTS).unwrap().into())),
        18 => editor.send(Event::MouseWheel {
            unit: MouseWheelUnit::Line,
            delta: vec2(0.0, rng.f32() * 8.0 - 3.0),
            phase: TouchPhase::Move,
            modifiers,
        }),
        _ if editor.clipboard.len() < 3000 => editor.send(Event::Paste(editor.clipboard.clone())),
        _ => {}
    }
    // Tab can reach the menus.
    let is_in_menu_bar = |id| editor.harness.ctx.read_response(id).is_some_and(|response| response.rect.top() < 34.0);
    if editor.harness.ctx.memory(|memory| memory.focused()).is_some_and(is_in_menu_bar) {
        editor.press(NONE, Key::Escape);
    }
}

/// An editor that suits [`act`].
pub fn playground(fields: &str) -> Driver {
    Start { memory: Memory::graph_only(), scene: Some(fields.into()), size: vec2(1000.0, 600.0), ..Start::default() }
        .open()
}

#[test]
fn ten_thousand_random_actions_undo_to_the_start() {
    let mut edits = 0;
    for seed in 0..10 {
        let text = random::scene(seed, 10).to_ron();
        let fields = text.split_once("version: 2,").unwrap().1.trim_end().strip_suffix(')').unwrap();
        let (mut editor, mut rng) = (playground(fields), Rng::with_seed(seed));
        (0..1000).for_each(|_| act(&mut rng, &mut editor));
        (0..3).for_each(|_| editor.press(NONE, Key::Escape));
        Scene::from_ron(&editor.scene().to_ron()).unwrap();
        while editor.session().history().can_undo() {
            let revision = editor.session().history().revision();
            editor.press(CTRL, Key::Z);
            assert_ne!(editor.session().history().revision(), revision);
            edits += 1;
        }
        assert_eq!(editor.scene().to_ron(), text);
    }
    assert!(edits > 300, "only {edits} of the actions were edits");
}
