//! Changing the scene, and keeping the diagram and the selection in step with it.

use std::sync::Arc;

use pomelo_scene::{Analysis, Applied, Edit, History, Name, Problem, Scene};

use super::{Session, refusal};
use crate::Editor;
use crate::background::discard;
use crate::diagram::Diagram;

/// An edit of fewer nodes fits in a frame.
const MANY_NODES: usize = 500;

impl Session {
    /// Edits the open graph and selects the nodes that this makes, or else says why not.
    pub(crate) fn edit(&mut self, edit: Edit) {
        if let Err(problem) = self.try_edit(edit) {
            self.warn(refusal(&problem));
        }
    }

    pub(crate) fn edit_keeping_selection(&mut self, edit: Edit) {
        let selection = std::mem::take(&mut self.selection);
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
        let Applied { made, analysis } = match is_structural {
            true => self.record(Edit::All(vec![Edit::Place(standing.clone()), edit]))?,
            false => self.record(edit)?,
        };
        renaming.iter().for_each(|edit| self.drafts.follow(self.trail.last(), edit));
        if let Some(Edit::RenameGroup(old, new)) = renaming {
            self.trail.iter_mut().filter(|group| **group == old).for_each(|group| *group = new.clone());
        }
        match analysis {
            Some(analysis) if is_structural => self.graph_replaced(analysis),
            Some(analysis) => {
                let like = (!is_move).then_some(&*self.diagram);
                self.diagram = Arc::new(Diagram::new(analysis, self.scene(), self.group(), like));
            }
            None => self.nodes_changed(),
        }
        let loose = match is_structural {
            true => self.diagram.unplaced(),
            false => self.diagram.displaced(standing),
        };
        if !loose.is_empty() {
            self.record(Edit::Place(loose))?;
            self.nodes_changed();
        }
        if !made.is_empty() {
            self.selection.set(made);
        }
        if is_visible {
            self.scene_changed();
        }
        Ok(())
    }

    /// What an edit would make of the scene.
    pub(crate) fn trial(&self, edit: Edit) -> Result<Scene, Problem> {
        let mut scene = self.scene().clone();
        scene.apply(self.group(), edit).map(|_| scene)
    }

    fn record(&mut self, edit: Edit) -> Result<Applied, Problem> {
        let mut scene = self.scene().clone();
        let applied = scene.apply(self.group(), edit)?;
        self.history.record(scene);
        Ok(applied)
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

    fn nodes_changed(&mut self) {
        let graph = self.graph().clone();
        Arc::make_mut(&mut self.diagram).follow(&graph);
    }

    pub(super) fn scene_replaced(&mut self) {
        let existing = self.trail.iter().take_while(|group| self.scene().groups.contains_key(*group)).count();
        self.trail.truncate(existing);
        self.graph_replaced(self.scene().analyse(self.group()));
        self.scene_changed();
    }

    pub(super) fn graph_replaced(&mut self, analysis: Analysis) {
        self.diagram = Arc::new(Diagram::new(analysis, self.scene(), self.group(), None));
        self.selection.retain(|name| self.diagram.analysis.index_of(name).is_some());
        self.structure += 1;
    }
}

impl Editor {
    /// Makes edits that touch about this many nodes. Where those are many, it is done on a copy of the session, on
    /// another thread, and only the scene, the selection and the notice are taken from that.
    pub(crate) fn edit_many(&mut self, nodes: usize, edit: impl FnOnce(&mut Session) + Send + 'static) {
        if nodes < MANY_NODES {
            return edit(&mut self.session);
        }
        let own = &self.session;
        let mut copy = Session {
            history: History::new(own.scene().clone()),
            trail: own.trail.clone(),
            selection: own.selection.clone(),
            diagram: own.diagram.clone(),
            playback: own.playback,
            ..Session::new(Default::default())
        };
        let state = |session: &Session| (session.opened, session.history.revision());
        let before = state(own);
        let work = move || {
            edit(&mut copy);
            copy
        };
        self.wait_for("Editing…", work, move |Editor { session, .. }, mut copy| {
            // Typed code is applied after a pause, which may end during the wait.
            if state(session) != before {
                return session.warn("The scene changed meanwhile, so the edit was not made.");
            }
            session.history.record(copy.scene().clone());
            std::mem::swap(&mut session.diagram, &mut copy.diagram);
            std::mem::swap(&mut session.selection, &mut copy.selection);
            session.notice = copy.notice.take().or(session.notice.take());
            session.structure += 1;
            session.scene_changed();
            discard(copy);
        });
    }

    /// Makes an edit of the selected nodes.
    pub(crate) fn edit_selection(&mut self, edit: impl FnOnce(Vec<Name>) -> Edit + Send + 'static) {
        self.edit_many(self.session.selection.names().len(), |session| {
            session.edit(edit(session.selection.names().to_vec()));
        });
    }
}

fn has_part(edit: &Edit, is_it: fn(&Edit) -> bool) -> bool {
    if let Edit::All(parts) = edit { parts.iter().any(|part| has_part(part, is_it)) } else { is_it(edit) }
}
