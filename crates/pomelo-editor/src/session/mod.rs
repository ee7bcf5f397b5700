//! The open scene, its history, and all that follows from it.

mod editing;
mod lowering;

use std::path::PathBuf;
use std::sync::Arc;

use pomelo_field::{Program, Setup, View};
use pomelo_scene::{Frames, Graph, History, Name, Problem, Resolved, Scene};

use crate::diagram::Diagram;
use crate::drafts::Drafts;
use crate::preferences::Preferences;
use crate::selection::Selection;
use crate::thumbnails::Thumbnails;
use crate::viewport::Viewing;
use lowering::Lowering;
pub use lowering::{Lowered, lower};

#[derive(Clone, Copy, Debug, Default)]
pub struct Playback {
    pub time: f32,
    pub is_playing: bool,
    /// The stretch of time that playing goes round.
    pub range: Option<[f32; 2]>,
}

/// A line for the status bar.
#[derive(Clone, Debug)]
pub struct Notice {
    pub text: String,
    pub is_warning: bool,
    /// When it first showed, by the window's clock.
    pub since: Option<f64>,
}

pub struct Session {
    history: History,
    /// The revision that is on disk, or that nobody would miss.
    saved: Option<u64>,
    pub path: Option<PathBuf>,
    pub title: String,
    /// The groups that have been entered, outermost first.
    trail: Vec<Name>,
    pub selection: Selection,
    /// The open graph.
    pub(crate) diagram: Arc<Diagram>,
    /// The last scene that has been lowered and could be drawn. To act on it, first `catch_up`.
    pub program: Arc<Program>,
    fitted: Setup,
    /// Why a later scene could not be drawn.
    pub problem: Option<Problem>,
    lowering: Lowering,
    pub(crate) drafts: Drafts,
    /// Not part of the history.
    pub view: View,
    pub viewing: Viewing,
    pub(crate) thumbnails: Thumbnails,
    pub playback: Playback,
    pub notice: Option<Notice>,
    pub preferences: Preferences,
    /// Counts the scenes that have been opened.
    pub(crate) opened: u64,
    /// Counts the changes after which an index into `diagram` may mean another node.
    pub(crate) structure: u64,
}

impl Session {
    pub(crate) fn new(preferences: Preferences) -> Self {
        let (program, fitted) = lower(&Scene::default(), 0.0).expect("an empty scene can be drawn");
        Self {
            history: History::new(Scene::default()),
            saved: Some(0),
            path: None,
            title: "Untitled".into(),
            trail: Vec::new(),
            selection: Selection::default(),
            diagram: Arc::default(),
            program,
            fitted,
            problem: None,
            lowering: Lowering::default(),
            drafts: Drafts::default(),
            view: fitted.view,
            viewing: Viewing::default(),
            thumbnails: Thumbnails::default(),
            playback: Playback::default(),
            notice: None,
            preferences,
            opened: 0,
            structure: 0,
        }
    }

    /// For a scene that is not shown yet. It takes a while for a large one, and needs no window.
    pub(crate) fn of(scene: Scene, title: String, path: Option<PathBuf>) -> Self {
        let mut session = Self { history: History::new(scene), title, path, ..Self::new(Preferences::default()) };
        session.scene_replaced();
        session.look_through_camera();
        session
    }

    pub(crate) fn look_through_camera(&mut self) {
        self.catch_up();
        self.view = self.fitted.view;
    }

    /// Goes on with another scene, and the same preferences.
    pub(crate) fn replace(&mut self, new: Self) {
        let preferences = std::mem::take(&mut self.preferences);
        let new = Self { preferences, opened: self.opened + 1, structure: self.structure + 1, ..new };
        crate::background::discard(std::mem::replace(self, new));
    }

    pub fn scene(&self) -> &Scene {
        self.history.scene()
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// The scene as it is saved: with its drafts, and with the present view unless it would get that one anyway.
    pub fn scene_with_view(&self) -> Scene {
        let camera = if self.view == self.fitted.view { self.scene().camera } else { self.view.into() };
        self.drafts.noted_in(Scene { camera, ..self.scene().clone() })
    }

    /// The light and settings of the scene, from the present view.
    pub fn setup(&self) -> Setup {
        Setup { view: self.view, ..self.fitted }
    }

    pub fn is_unsaved(&self) -> bool {
        self.saved != Some(self.history.revision())
    }

    pub(crate) fn set_saved(&mut self, is_saved: bool) {
        self.saved = is_saved.then_some(self.history.revision());
    }

    /// The group whose graph is open.
    pub fn group(&self) -> Option<&Name> {
        self.trail.last()
    }

    pub fn trail(&self) -> &[Name] {
        &self.trail
    }

    pub(crate) fn graph(&self) -> &Graph {
        self.scene().graph(self.group()).expect("the open group exists")
    }

    pub(crate) fn frames(&self) -> &Frames {
        self.scene().frames_in(self.group()).expect("the open group exists")
    }

    /// The node that the open graph ends in.
    pub(crate) fn output(&self) -> Option<&Name> {
        self.scene().output_in(self.group())
    }

    /// The node that was selected last.
    pub(crate) fn active(&self) -> Option<&Resolved> {
        self.diagram.analysis.get(self.selection.last()?)
    }

    pub(crate) fn problem_on(&self, node: &Name) -> Option<&Problem> {
        self.problem
            .as_ref()
            .filter(|problem| problem.group.as_ref() == self.group() && problem.node.as_ref() == Some(node))
    }

    pub(crate) fn say(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice { text: text.into(), is_warning: false, since: None });
    }

    pub(crate) fn warn(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice { text: text.into(), is_warning: true, since: None });
    }

    /// Opens the graph at the end of a trail of groups.
    pub(crate) fn go_to(&mut self, trail: Vec<Name>) {
        if trail != self.trail {
            self.trail = trail;
            self.selection.set([]);
            self.graph_replaced(self.scene().analyse(self.group()));
        }
    }

    pub(crate) fn enter(&mut self, group: &Name) {
        self.go_to(self.trail.iter().take_while(|outer| *outer != group).chain([group]).cloned().collect());
    }

    /// Selects a node, after opening the graph that it is in.
    pub(crate) fn reveal(&mut self, group: Option<&Name>, node: &Name) {
        match group {
            Some(group) => self.enter(group),
            None => self.go_to(Vec::new()),
        }
        self.selection.set(self.diagram.analysis.get(node).map(|node| node.name.clone()));
    }
}

/// Why an edit was refused, as a sentence.
pub(crate) fn refusal(problem: &Problem) -> String {
    match &problem.node {
        Some(node) => format!("{node}: {}", problem.message),
        None => crate::widgets::sentence(&problem.to_string()),
    }
}
