//! What is remembered between runs, beside the panel sizes and the theme, which egui keeps.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Workspace {
    #[default]
    Both,
    Viewport,
    Graph,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub workspace: Workspace,
    pub shows_shader: bool,
    pub shows_sidebar: bool,
    pub shows_grid: bool,
    pub shows_thumbnails: bool,
    /// Whether drags in the viewport go in round steps.
    pub snaps: bool,
    /// The newest first.
    pub recent: Vec<PathBuf>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            workspace: Workspace::Both,
            shows_shader: true,
            shows_sidebar: true,
            shows_grid: true,
            shows_thumbnails: true,
            snaps: false,
            recent: Vec::new(),
        }
    }
}

impl Preferences {
    pub fn show_graph(&mut self) {
        if self.workspace == Workspace::Viewport {
            self.workspace = Workspace::Both;
        }
    }

    pub fn remember(&mut self, path: &Path) {
        self.recent.retain(|other| other != path);
        self.recent.insert(0, path.into());
        self.recent.truncate(10);
    }
}
