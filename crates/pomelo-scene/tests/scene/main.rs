mod editing;
mod files;
mod layout;
mod limits;
mod reading;
mod saving;
mod typing;
mod versions;

use pomelo_scene::{FileError, Scene};

/// A scene from the fields after its version.
fn scene(fields: &str) -> Scene {
    Scene::from_ron(&format!("Scene(version: 1, {fields})")).unwrap()
}

fn refusal(text: &str) -> String {
    FileError { path: "a.ron".into(), problems: Scene::from_ron(text).unwrap_err() }.to_string()
}
