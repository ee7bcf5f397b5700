//! One line of the table.

use egui::{Key, Modifiers};

use crate::driver::{CTRL, Driver, NONE};

type Step = Box<dyn Fn(&mut Driver)>;

pub struct Action {
    pub name: &'static str,
    /// It is not timed.
    pub prepare: Step,
    pub act: Step,
    /// Whether it must leave the scene changed, or else must not.
    pub edits: bool,
}

pub fn look(name: &'static str, act: impl Fn(&mut Driver) + 'static) -> Action {
    Action { name, prepare: Box::new(|_| {}), act: Box::new(act), edits: false }
}

pub fn edit(name: &'static str, act: impl Fn(&mut Driver) + 'static) -> Action {
    Action { edits: true, ..look(name, act) }
}

impl Action {
    /// Adds a step before those that prepare it so far.
    pub fn after(self, first: impl Fn(&mut Driver) + 'static) -> Self {
        let then = self.prepare;
        let prepare = move |editor: &mut Driver| {
            first(editor);
            then(editor);
        };
        Self { prepare: Box::new(prepare), ..self }
    }
}

pub fn keys(modifiers: Modifiers, keys: &'static [Key]) -> impl Fn(&mut Driver) {
    move |editor| keys.iter().for_each(|&key| editor.press(modifiers, key))
}

pub fn commands(titles: &'static [&str]) -> impl Fn(&mut Driver) {
    move |editor| titles.iter().for_each(|title| editor.run(title))
}

pub fn clicks(labels: &'static [&str]) -> impl Fn(&mut Driver) {
    move |editor| labels.iter().for_each(|label| editor.click(label))
}

pub fn nudge(label: &'static str) -> impl Fn(&mut Driver) {
    move |editor| editor.nudge(label, 25.0)
}

pub fn wait(editor: &mut Driver) {
    editor.wait_until(|editor| !editor.harness.state().is_busy());
}

/// Selects one node, by its name.
pub fn find(editor: &mut Driver, node: &str) {
    editor.press(CTRL, Key::F);
    editor.press(CTRL, Key::A);
    editor.enter(node);
    assert_eq!(editor.selected(), [node]);
}

/// Selects all nodes but the output, so that each shape moves by itself.
pub fn select_the_parts(editor: &mut Driver) {
    find(editor, "all");
    editor.press(CTRL, Key::A);
    editor.click_with(egui::PointerButton::Primary, Modifiers::SHIFT, editor.rect("Outline all").center());
    assert_eq!(editor.selected().len() + 1, editor.scene().nodes.len());
    editor.press(NONE, Key::G);
}
