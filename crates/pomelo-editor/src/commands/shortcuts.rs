//! Which command a key means, and what keys are called.

use egui::{Context, Event, Key, KeyboardShortcut, Modifiers};

use super::{MENUS, Place, edit, in_menu};
use crate::Editor;
use crate::requests::Requests;

/// A hint with Ctrl, Alt and Shift as this system writes them. On a Mac, the first two are Cmd and Option.
pub fn with_key_names(context: &Context, hint: &str) -> String {
    let keys = [("Ctrl", Modifiers::COMMAND), ("Alt", Modifiers::ALT), ("Shift", Modifiers::SHIFT)];
    keys.into_iter().fold(hint.into(), |hint, (name, key)| hint.replace(name, &context.format_modifiers(key)))
}

pub fn place_of_pointer(editor: &Editor) -> Place {
    let is_over = |rect: egui::Rect| editor.context.pointer_latest_pos().is_some_and(|at| rect.contains(at));
    if is_over(editor.viewport.panel()) || !editor.canvas.rect.is_positive() { Place::Viewport } else { Place::Graph }
}

/// Takes this frame's shortcuts out of its input.
pub fn take_shortcuts(editor: &Editor) -> Requests {
    let (context, mut out) = (&editor.context, Requests::default());
    if editor.dialogs.is_open()
        || egui::Popup::is_any_open(context)
        || editor.canvas.is_engaged()
        || editor.viewport.is_engaged()
    {
        return out;
    }
    let (is_typing, place) = (context.text_edit_focused() || editor.was_typing, place_of_pointer(editor));
    let is_navigating = context.memory(|memory| memory.focused().is_some());
    let is_over_timeline = context.pointer_latest_pos().is_some_and(|at| editor.viewport.timeline().contains(at));
    // A text field keeps its own keys, and a button that was reached with Tab keeps Space and Enter.
    let is_free = |menu: &str, keys: &KeyboardShortcut| match () {
        _ if is_typing => keys.modifiers.command && matches!(menu, "File" | "Window"),
        _ => !(is_navigating && matches!(keys.logical_key, Key::Space | Key::Enter)),
    };
    let meant = |event: &Event| match *event {
        Event::Copy if !is_typing => Some(&edit::COPY),
        Event::Cut if !is_typing => Some(&edit::CUT),
        // There it removes a keyframe.
        Event::Key { key: edit::DELETE_KEY, .. } if is_over_timeline => None,
        Event::Key { key, pressed: true, modifiers, .. } => MENUS.iter().find_map(|(menu, items)| {
            let is_pressed =
                |keys| is_free(menu, keys) && keys.logical_key == key && modifiers.matches_exact(keys.modifiers);
            in_menu(items)
                .find(|command| command.place.is_none_or(|own| own == place) && command.keys.iter().any(is_pressed))
        }),
        _ => None,
    };
    let mut is_any = false;
    context.input_mut(|input| {
        input.events.retain(|event| {
            if let (Event::Paste(text), false) = (event, is_typing) {
                let text = text.clone();
                out.run(move |editor| edit::paste(editor, &text));
            }
            let Some(command) = meant(event) else { return true };
            out.run(|editor| command.attempt(editor));
            is_any = true;
            false
        });
    });
    if is_any {
        context.memory_mut(egui::Memory::stop_text_input);
    }
    out
}
