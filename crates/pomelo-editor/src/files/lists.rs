//! The scenes that the File menu lists.

use egui_phosphor::regular as icon;
use pomelo_scene::Scene;

use super::name_of;
use crate::dialogs::Choice;
use crate::{Editor, Session};

/// The name and text of each file in examples/.
const EXAMPLES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));

pub fn examples(_: &Session) -> Vec<Choice> {
    let choice = |&(name, text): &(&'static str, &str)| {
        let comment: Vec<_> = text.lines().map_while(|line| line.strip_prefix("//")).map(str::trim).collect();
        let show = move |editor: &mut Editor| editor.wait_for("Opening…", move || example(name), Editor::show);
        let open = move |editor: &mut Editor| editor.unless_work_is_lost(show);
        Choice {
            help: comment.join(" "),
            ..Choice::new(icon::SPARKLE, crate::widgets::title(&name.replace('-', " ")), open)
        }
    };
    EXAMPLES.iter().map(choice).collect()
}

pub fn recent(session: &Session) -> Vec<Choice> {
    let choice = |path: &std::path::PathBuf| {
        let (help, path) = (path.display().to_string(), path.clone());
        Choice { help, ..Choice::new(icon::FILE, name_of(&path), |editor| editor.open_path(path)) }
    };
    session.preferences.recent.iter().map(choice).collect()
}

pub fn example(name: &str) -> Session {
    let (_, text) = EXAMPLES.iter().find(|(own, _)| *own == name).expect("only embedded examples are asked for");
    let mut session = Session::of(Scene::from_ron(text).expect("the tests open every example"), name.into(), None);
    session.playback.is_playing = session.program.is_animated();
    session
}
