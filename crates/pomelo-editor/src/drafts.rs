//! Code that is not in the scene: with an error in it, which a scene cannot hold, or waiting to be confirmed.

use std::sync::Arc;

use pomelo_nodes::Value;
use pomelo_scene::{Edit, Name, Node, Pin, Problem, Scene};

use crate::Session;

pub struct Draft {
    group: Option<Name>,
    pin: Pin,
    pub text: String,
    pub problem: Problem,
    /// What the input held when this was written. An undo that changes it ends the draft.
    replaces: Option<Value>,
}

#[derive(Default)]
pub struct Drafts {
    all: Vec<Draft>,
    /// Counts their changes.
    pub revision: u64,
}

fn node<'a>(scene: &'a Scene, group: Option<&Name>, pin: &Pin) -> Option<&'a Arc<Node>> {
    scene.graph(group)?.get(&pin.node)
}

impl Drafts {
    pub fn get(&self, group: Option<&Name>, pin: &Pin) -> Option<&Draft> {
        self.all.iter().find(|draft| draft.group.as_ref() == group && draft.pin == *pin)
    }

    pub fn problem(&self) -> Option<&Problem> {
        self.all.last().map(|draft| &draft.problem)
    }

    /// Follows the renaming of a node of the open graph, or of a group.
    pub fn follow(&mut self, open: Option<&Name>, edit: &Edit) {
        for Draft { group, pin, problem, .. } in &mut self.all {
            match edit {
                Edit::Rename(old, new) if group.as_ref() == open && pin.node == *old => pin.node = new.clone(),
                Edit::RenameGroup(old, new) if group.as_ref() == Some(old) => *group = Some(new.clone()),
                _ => continue,
            }
            *problem = problem.clone().on_node(group.as_ref(), &pin.node);
        }
    }

    pub fn forget_outdated(&mut self, scene: &Scene) {
        self.all.retain(|Draft { group, pin, replaces, .. }| {
            node(scene, group.as_ref(), pin).is_some_and(|node| node.values.get(&pin.input) == replaces.as_ref())
        });
    }

    /// The scene with each draft in its node's note, where a file can keep it.
    pub fn noted_in(&self, mut scene: Scene) -> Scene {
        for Draft { group, pin, text, .. } in &self.all {
            let note = node(&scene, group.as_ref(), pin).map_or("", |node| &node.comment);
            let edit = Edit::Comment(pin.node.clone(), format!("{note}\nUnfinished:\n{text}").trim().into());
            scene.apply(group.as_ref(), edit).expect("outdated drafts are forgotten");
        }
        scene
    }
}

impl Session {
    /// Puts text into an input of the open graph, or keeps it as a draft if it is refused.
    pub(crate) fn set_text(&mut self, pin: Pin, text: String) {
        self.drop_draft(&pin);
        if let Err(problem) = self.try_edit(Edit::SetValue(pin.clone(), Some(Value::Text(text.as_str().into())))) {
            self.keep_draft(pin, text, problem);
        }
    }

    pub(crate) fn keep_draft(&mut self, pin: Pin, text: String, problem: Problem) {
        let Some(node) = node(self.scene(), self.group(), &pin) else { return };
        let (group, replaces) = (self.group().cloned(), node.values.get(&pin.input).cloned());
        self.drop_draft(&pin);
        self.drafts.all.push(Draft { group, pin, text, problem, replaces });
        self.set_saved(false);
        self.scene_changed();
    }

    fn drop_draft(&mut self, pin: &Pin) {
        let group = self.group().cloned();
        self.drafts.all.retain(|draft| (&draft.group, &draft.pin) != (&group, pin));
        self.drafts.revision += 1;
    }

    /// Whether this text would leave a node all its wires and values.
    pub(crate) fn keeps_inputs(&self, pin: &Pin, text: &str) -> bool {
        let Some(old) = node(self.scene(), self.group(), pin) else { return true };
        let new = Node::clone(old).with_value(&pin.input, Value::Text(text.into()));
        self.scene()
            .kind_of(&new)
            .ok()
            .is_none_or(|kind| old.wires.keys().chain(old.values.keys()).all(|input| kind.input(input).is_some()))
    }
}
