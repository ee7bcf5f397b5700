//! The window.
//!
//! There is one [`Session`]: the scene with its history, and what follows from it. Each frame, every panel reads the
//! session and leaves `Requests`, which the [`Editor`] carries out once all have drawn. Whatever a menu, a shortcut or
//! the palette can do is one entry in `commands`.

mod background;
mod canvas;
mod commands;
mod diagram;
mod dialogs;
mod drafts;
mod editor;
mod files;
mod fonts;
mod gpu_loss;
mod inspector;
mod job;
mod launch;
mod mesh_panel;
mod outliner;
mod pacing;
mod picture_panel;
mod preferences;
mod requests;
mod selection;
mod session;
mod shader_panel;
mod shell;
mod text_panel;
mod textures;
mod theme;
mod thumbnails;
mod timeline;
mod upkeep;
mod viewport;
mod widgets;

pub use editor::{Editor, Host};
pub use launch::{LaunchError, run};
pub use session::Session;
