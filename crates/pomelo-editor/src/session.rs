//! The open scene, its history, and all that follows from it.

use std::path::PathBuf;
use std::sync::Arc;

use pomelo_field::{Program, Setup, View};
use pomelo_scene::{Edit, Frames, Graph, History, Name, Problem, Resolved, Scene};

use crate::diagram::Diagram;
use crate::drafts::Drafts;
use crate::preferences::Preferences;
use crate::selection::Selection;
use crate::thumbnails::Thumbnails;
use crate::viewport::Viewing;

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
    pub(crate) diagram: Diagram,
    /// The last scene that could be drawn.
    pub program: Arc<Program>,
    fitted: Setup,
    /// Why `program` is older than the scene.
    pub problem: Option<Problem>,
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

pub(crate) fn lower(scene: &Scene) -> Result<(Arc<Program>, Setup), Problem> {
    lower_at(scene, 0.0)
}

fn lower_at(scene: &Scene, time: f32) -> Result<(Arc<Program>, Setup), Problem> {
    let program = Program::lower(scene)?;
    let setup = pomelo_render::prepare(&program, time)?;
    Ok((Arc::new(program), setup))
}

impl Session {
    pub(crate) fn new(preferences: Preferences) -> Self {
        let (program, fitted) = lower(&Scene::default()).expect("an empty scene can be drawn");
        Self {
            history: History::new(Scene::default()),
            saved: Some(0),
            path: None,
            title: "Untitled".into(),
            trail: Vec::new(),
            selection: Selection::default(),
            diagram: Diagram::default(),
            program,
            fitted,
            problem: None,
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
        Self { view: session.fitted.view, ..session }
    }

    /// Goes on with another scene, and the same preferences.
    pub(crate) fn replace(&mut self, new: Self) {
        let preferences = std::mem::take(&mut self.preferences);
        *self = Self { preferences, opened: self.opened + 1, structure: self.structure + 1, ..new };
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
            self.graph_replaced();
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

    /// Edits the open graph and selects the nodes that this makes, or else says why not.
    pub(crate) fn edit(&mut self, edit: Edit) {
        if let Err(problem) = self.try_edit(edit) {
            self.warn(refusal(&problem));
        }
    }

    pub(crate) fn edit_keeping_selection(&mut self, edit: Edit) {
        let selection = self.selection.clone();
        self.edit(edit);
        self.selection = selection;
    }

    pub(crate) fn try_edit(&mut self, edit: Edit) -> Result<(), Problem> {
        let (is_structural, is_move) =
            (edit.changes_structure(), has_part(&edit, |part| matches!(part, Edit::Place(_))));
        let is_visible =
            has_part(&edit, |part| !matches!(part, Edit::Place(_) | Edit::SetFrame(..) | Edit::Comment(..)));
        let renaming = matches!(edit, Edit::Rename(..) | Edit::RenameGroup(..)).then(|| edit.clone());
        // Nodes must not jump when the automatic layout changes, so they are placed where they stand.
        let standing = if is_structural || is_move { self.diagram.unplaced() } else { Vec::new() };
        let made = match is_structural {
            true => self.record(Edit::All(vec![Edit::Place(standing.clone()), edit]))?,
            false => self.record(edit)?,
        };
        renaming.iter().for_each(|edit| self.drafts.follow(self.trail.last(), edit));
        if let Some(Edit::RenameGroup(old, new)) = renaming {
            self.trail.iter_mut().filter(|group| **group == old).for_each(|group| *group = new.clone());
        }
        if is_structural {
            self.graph_replaced();
        } else if !self.diagram.take_values(self.history.scene(), self.trail.last()) {
            self.diagram = Diagram::new(self.scene(), self.group(), (!is_move).then_some(&self.diagram));
        }
        let loose = match is_structural {
            true => self.diagram.unplaced(),
            false => self.diagram.displaced(standing),
        };
        if !loose.is_empty() {
            self.record(Edit::Place(loose))?;
            self.diagram = Diagram::new(self.scene(), self.group(), None);
        }
        if !made.is_empty() {
            self.selection.set(made);
        }
        if is_visible {
            self.lower();
        }
        Ok(())
    }

    /// What an edit would make of the scene.
    pub(crate) fn trial(&self, edit: Edit) -> Result<Scene, Problem> {
        let mut scene = self.scene().clone();
        scene.apply(self.group(), edit).map(|_| scene)
    }

    fn record(&mut self, edit: Edit) -> Result<Vec<Name>, Problem> {
        let mut scene = self.scene().clone();
        let made = scene.apply(self.group(), edit)?;
        self.history.record(scene);
        Ok(made)
    }

    pub(crate) fn end_step(&mut self) {
        self.history.end_step();
    }

    /// Undoes, redoes or replaces the whole scene.
    pub(crate) fn change_history(&mut self, change: impl FnOnce(&mut History)) {
        self.history.end_step();
        change(&mut self.history);
        self.scene_replaced();
    }

    fn scene_replaced(&mut self) {
        self.graph_replaced();
        self.lower();
    }

    fn graph_replaced(&mut self) {
        let existing = self.trail.iter().take_while(|group| self.scene().groups.contains_key(*group)).count();
        self.trail.truncate(existing);
        self.diagram = Diagram::new(self.scene(), self.group(), None);
        self.selection.retain(|name| self.diagram.analysis.index_of(name).is_some());
        self.structure += 1;
    }

    pub(crate) fn lower(&mut self) {
        self.drafts.forget_outdated(self.history.scene());
        self.problem = lower_at(self.scene(), self.playback.time)
            .map(|lowered| (self.program, self.fitted) = lowered)
            .err()
            .or_else(|| self.drafts.problem().cloned());
    }
}

fn has_part(edit: &Edit, is_it: fn(&Edit) -> bool) -> bool {
    if let Edit::All(parts) = edit { parts.iter().any(|part| has_part(part, is_it)) } else { is_it(edit) }
}

/// Why an edit was refused, as a sentence.
pub(crate) fn refusal(problem: &Problem) -> String {
    match &problem.node {
        Some(node) => format!("{node}: {}", problem.message),
        None => crate::widgets::sentence(&problem.to_string()),
    }
}
