mod editing;
mod files;
mod layout;
mod reading;
mod saving;

use pomelo_scene::Scene;

/// A scene from the fields after its version.
fn scene(fields: &str) -> Scene {
    Scene::from_ron(&format!("Scene(version: 1, {fields})")).unwrap()
}
