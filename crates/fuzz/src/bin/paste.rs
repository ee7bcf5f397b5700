//! Pastes text into a scene, and then again into one of its groups, where names, materials and groups clash.
#![no_main]

use std::sync::LazyLock;

use pomelo_scene::{Edit, Scene};

static HOST: LazyLock<Scene> = LazyLock::new(|| Scene::from_ron(include_str!("../../seeds/paste/whole.ron")).unwrap());

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Ok(Ok(clip)) = str::from_utf8(data).map(Scene::from_pasted) else { return };
    let mut scene = Scene { output: None, ..HOST.clone() };
    for group in [None, HOST.groups.keys().next()] {
        _ = scene.apply(group, Edit::Paste(Box::new(clip.clone()), glam::Vec2::ONE));
    }
    pomelo_fuzz::exercise(&scene);
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    pomelo_fuzz::mutate::scene_text(data, size, max_size, seed)
});
