//! Passes, cutouts and animations, read back from their files.

use std::ops::ControlFlow;
use std::path::Path;

use glam::{Vec3, vec3};
use image::{AnimationDecoder, RgbaImage};
use pomelo_render::output::{Animation, Format, Output, OutputError};
use pomelo_render::{Gpu, Layer, RenderError, Renderer, Shot, Way};
use pomelo_scene::Scene;

use crate::{GPU, assert_alike, percent_off, shot, still};

/// A black ball and a moving red one, seen from behind so that normals have a negative Z.
const BALLS: &str = r#"Scene(version: 1, output: "both", camera: (eye: (0, 0, -6), target: (0, 0, 0)), render: (look: Classic),
    light: (position: (3, 4, -8)), materials: {60000: (color: (0, 0, 0)), 2: (color: (1, 0.2, 0.1))}, nodes: {
    "clock": (kind: "time"), "spot": (kind: "vector", values: {"x": 1.8}, wires: {"y": "clock"}),
    "black": (kind: "sphere", values: {"radius": 1, "material": 60000}),
    "red": (kind: "sphere", values: {"material": 2}, wires: {"center": "spot"}),
    "both": (kind: "union", wires: {"shapes": ["black", "red"]}),
})"#;

fn balls(layer: Layer, way: Way) -> Shot {
    Shot { layer, ..shot(&Scene::from_ron(BALLS).unwrap(), [96, 64], way) }
}

fn write(shot: &Shot, path: &Path, animation: Option<Animation>, until: f32) -> Result<(), OutputError> {
    let output = Output { shot: shot.clone(), format: Format::of_path(path).unwrap(), animation };
    let mut last = 0.0;
    output.write(&mut Renderer::new(&GPU).unwrap(), path, &mut |done| {
        assert!((std::mem::replace(&mut last, done)..=1.0).contains(&done));
        if done > until { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })
}

fn names_in(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn four_frames() -> Option<Animation> {
    Some(Animation { duration: 0.5, fps: 8.0, ..Animation::default() })
}

#[test]
fn passes_hold_the_geometry_of_a_ball() {
    let folder = tempfile::tempdir().unwrap();
    for way in [Way::Written, Way::Pruned] {
        let [depth, normal, id] = [Layer::Depth, Layer::Normal, Layer::Material].map(|layer| {
            write(&balls(layer, way), &folder.path().join("pass.exr"), None, 1.0).unwrap();
            image::open(folder.path().join("pass.exr")).unwrap().into_rgb32f()
        });
        assert_eq!((depth[(0, 0)].0, normal[(0, 0)].0, id[(0, 0)].0), ([1e10; 3], [0.0; 3], [-1.0; 3]));
        assert!(id.pixels().any(|id| id[0] == 2.0));
        for (x, y) in [(48, 32), (38, 27), (55, 42)] {
            let pixel = 17.5f32.to_radians().tan() / 32.0;
            let direction = vec3((47.5 - x as f32) * pixel, (31.5 - y as f32) * pixel, 1.0).normalize();
            let t = 6.0 * direction.z - (36.0 * direction.z * direction.z - 35.0).sqrt();
            assert!((depth[(x, y)][0] - t * direction.z).abs() < 2e-3, "{:?}", depth[(x, y)]);
            assert!(
                Vec3::from(normal[(x, y)].0).abs_diff_eq(t * direction - 6.0 * Vec3::Z, 5e-3),
                "{:?}",
                normal[(x, y)]
            );
            assert_eq!(id[(x, y)][0], 60000.0);
        }
    }
}

#[test]
fn a_cutout_over_any_colour_is_the_picture_on_that_background() {
    let cutout = still(&balls(Layer::Cutout, Way::Automatic));
    assert_eq!((cutout[(0, 0)][3], cutout[(48, 32)][3]), (0, 255));
    let mut on_cyan = balls(Layer::Color, Way::Plain);
    on_cyan.setup.render.background = Some(vec3(0.0, 1.0, 1.0));
    let mut laid = RgbaImage::from_pixel(96, 64, [0, 255, 255, 255].into());
    image::imageops::overlay(&mut laid, &cutout, 0, 0);
    assert_alike(&laid, &still(&on_cyan), 0.1, "cutout");
}

#[test]
fn a_range_of_frames_is_the_same_as_in_the_whole_and_a_turntable_turns() {
    let (folder, first) = (tempfile::tempdir().unwrap(), balls(Layer::Color, Way::Automatic));
    let animation = Animation { turntable: true, part: Some(2..=3), ..four_frames().unwrap() };
    write(&first, &folder.path().join("new/a.b ##.png"), Some(animation), 1.0).unwrap();
    assert_eq!(names_in(&folder.path().join("new")), ["a.b 02.png", "a.b 03.png"]);
    let mut halfway = Shot { time: first.time + 0.25, ..first };
    (halfway.setup.view.eye, halfway.setup.light.position) = (vec3(0.0, 0.0, 6.0), vec3(-3.0, 4.0, 8.0));
    assert_alike(
        &image::open(folder.path().join("new/a.b 02.png")).unwrap().into_rgba8(),
        &still(&halfway),
        0.1,
        "halfway",
    );
}

#[test]
fn a_gif_and_an_mp4_show_each_frame_for_its_time() {
    let (folder, mut first) = (tempfile::tempdir().unwrap(), balls(Layer::Color, Way::Automatic));
    first.setup.render.background = Some(vec3(0.2, 0.6, 0.3));
    let [gif, mp4] = ["a.gif", "-a.mp4"].map(|name| folder.path().join(name));
    [&gif, &mp4].iter().for_each(|path| write(&first, path, four_frames(), 1.0).unwrap());
    let last = still(&Shot { time: first.time + 0.375, ..first.clone() });
    assert!(percent_off(&last, &still(&first)) > 2.0);

    let decoder = image::codecs::gif::GifDecoder::new(std::io::Cursor::new(std::fs::read(gif).unwrap())).unwrap();
    let frames = decoder.into_frames().collect_frames().unwrap();
    assert_eq!(frames.iter().map(|frame| frame.delay().numer_denom_ms().0).collect::<Vec<_>>(), [130, 120, 130, 120]);
    assert_alike(frames[3].buffer(), &last, 1.0, "gif");

    let mut ffmpeg = std::process::Command::new("ffmpeg");
    let raw = ffmpeg.arg("-i").arg(mp4).args("-f rawvideo -pix_fmt rgba -".split(' ')).output().unwrap().stdout;
    assert_eq!(raw.len(), 4 * last.len());
    let error: u32 = raw[3 * last.len()..].iter().zip(last.iter()).map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
    assert!((error as f32) < 2.5 * last.len() as f32, "{error}");
}

#[test]
fn cancelling_leaves_existing_files_as_they_were() {
    let (folder, first) = (tempfile::tempdir().unwrap(), balls(Layer::Color, Way::Automatic));
    let names = ["a-0000.png", "a.gif", "a.mp4", "a.png"];
    names.iter().for_each(|name| std::fs::write(folder.path().join(name), "old").unwrap());
    for (name, animation) in
        [("a.png", None), ("a.png", four_frames()), ("a.gif", four_frames()), ("a.mp4", four_frames())]
    {
        let result = write(&first, &folder.path().join(name), animation, 0.6);
        assert!(matches!(result, Err(OutputError::Render(RenderError::Cancelled))), "{result:?}");
    }
    assert!(names.iter().all(|name| std::fs::read(folder.path().join(name)).unwrap() == b"old"));
    assert_eq!(names_in(folder.path()), ["a-0000.png", "a-0001.png", "a.gif", "a.mp4", "a.png"]);

    write(&first, &folder.path().join("a.png"), four_frames(), 1.0).unwrap();
    assert!(image::open(folder.path().join("a-0000.png")).is_ok());
}

#[test]
fn a_device_that_is_destroyed_midway_is_an_error() {
    let (folder, gpu) = (tempfile::tempdir().unwrap(), Gpu::open().unwrap());
    let output = Output { shot: balls(Layer::Color, Way::Pruned), format: Format::Gif, animation: four_frames() };
    let result = output.write(&mut Renderer::new(&gpu).unwrap(), &folder.path().join("a.gif"), &mut |done| {
        if done > 0.4 {
            gpu.device.destroy();
        }
        ControlFlow::Continue(())
    });
    assert!(matches!(result, Err(OutputError::Render(RenderError::Lost(_)))), "{result:?}");
    assert!(names_in(folder.path()).is_empty() && matches!(Renderer::new(&gpu), Err(RenderError::Lost(_))));
}
