//! Opens a scene file.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Ok(scene) = pomelo_scene::Scene::from_bytes(data) {
        pomelo_fuzz::exercise(&scene);
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    pomelo_fuzz::mutate::scene_text(data, size, max_size, seed)
});
