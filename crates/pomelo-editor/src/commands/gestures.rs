//! What the pointer does, and the keys that are not commands, in words, for the shortcut sheet and the status bar.

use super::Place::{self, Graph, Viewport};

pub struct Gesture {
    pub place: Place,
    pub how: &'static str,
    pub what: &'static str,
    /// Whether the status bar shows it too.
    pub is_hint: bool,
}

const fn hint(place: Place, how: &'static str, what: &'static str) -> Gesture {
    Gesture { place, how, what, is_hint: true }
}

const fn listed(place: Place, how: &'static str, what: &'static str) -> Gesture {
    Gesture { place, how, what, is_hint: false }
}

pub const GESTURES: &[Gesture] = &[
    hint(Graph, "Right-click", "Add a node"),
    hint(Graph, "Drag a pin", "Wire or unwire"),
    hint(Graph, "Drag", "Select"),
    hint(Graph, "Right-drag", "Pan"),
    hint(Graph, "Scroll", "Zoom"),
    hint(Graph, "Ctrl+drag", "Cut wires"),
    listed(Graph, "Alt+drag", "Pan"),
    listed(Graph, "Shift+click", "Add to the selection"),
    listed(Graph, "Double-click", "Rename, or enter a group"),
    listed(Graph, "Drop on a wire", "Insert a node"),
    listed(Graph, "Shift+drag", "Change a number finely"),
    listed(Graph, "Alt+drag", "Change all three numbers"),
    hint(Viewport, "Click", "Select"),
    hint(Viewport, "Drag", "Orbit"),
    hint(Viewport, "Right-drag", "Pan"),
    hint(Viewport, "Scroll", "Zoom"),
    hint(Viewport, "Ctrl+drag a handle", "Snap"),
    listed(Viewport, "Shift+click", "Add to the selection"),
    listed(Viewport, "Shift+drag a size", "Grow both ways"),
    listed(Viewport, "Right-click a point", "Remove it"),
    listed(Viewport, "Delete on a keyframe", "Remove it"),
    listed(Viewport, "Shift+drag", "Pan"),
    listed(Viewport, "Two fingers", "Orbit, or pinch to zoom"),
];

/// What is done, and by which keys, while a field, a list, a dialog or a drag has the keyboard.
pub const FOCUS_KEYS: &[(&str, &str)] = &[
    ("Accept", "Enter"),
    ("Cancel, or take a drag back", "Escape"),
    ("Next, previous field", "Tab, Shift+Tab"),
    ("Next choice or button", "Up, Down, Left, Right"),
    ("Press the button", "Space, Enter"),
    ("Apply code", "Ctrl+Enter"),
];
