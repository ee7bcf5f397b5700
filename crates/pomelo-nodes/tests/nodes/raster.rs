//! Compares the outlines of any folder of SVG files with pictures of them. docs/svg.md has the command.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use glam::{Vec2, Vec4};
use resvg::tiny_skia::{Pixmap, PremultipliedColorU8, Transform};
use resvg::usvg::{Options, Resolvers, Tree};

use crate::outlines::{segments, table};

const PIXELS: f32 = 1000.0;

fn render(source: &str) -> Option<Pixmap> {
    let tree = Tree::from_str(source, &Options::default(), &Resolvers::default()).ok()?;
    let (width, height) = (tree.size().width(), tree.size().height());
    let scale = PIXELS / width.max(height);
    let mut picture = Pixmap::new((width * scale).round() as u32, (height * scale).round() as u32)?;
    resvg::render(&tree, Transform::from_scale(scale, scale), &mut picture.as_mut());
    Some(picture)
}

/// The pixels that are half opaque and not white or, if there are none, those half as opaque as the most.
fn ink(picture: &Pixmap) -> Vec<bool> {
    let is_ink = |pixel: &PremultipliedColorU8| {
        pixel.alpha() >= 127 && pixel.alpha() - pixel.red().min(pixel.green()).min(pixel.blue()) > 25
    };
    if picture.pixels().iter().any(is_ink) {
        return picture.pixels().iter().map(is_ink).collect();
    }
    let most = picture.pixels().iter().map(|pixel| pixel.alpha()).max().unwrap();
    picture.pixels().iter().map(|pixel| pixel.alpha() > most / 2).collect()
}

/// The area in which they differ, as a part of the ink's. The outline is fitted to the ink's box, which is known only
/// to a pixel, so pixels on the edge of the ink are not counted.
fn difference(outline: &[Vec4], picture: &Pixmap) -> f32 {
    let (ink, width, height) = (ink(picture), picture.width() as usize, picture.height() as usize);
    let inked = (0..ink.len()).filter(|&at| ink[at]).map(|at| Vec2::new((at % width) as f32, (at / width) as f32));
    let (low, high, area) =
        inked.fold((Vec2::MAX, Vec2::MIN, 0.0), |(low, high, area), at| (low.min(at), high.max(at + 1.0), area + 1.0));
    if outline.is_empty() || area == 0.0 {
        return f32::from(outline.is_empty() != (area == 0.0));
    }
    let place = |point: Vec2| low.midpoint(high) + point * Vec2::new(1.0, -1.0) * (high - low).max_element();
    let segments: Vec<_> = segments(outline).map(|ends| ends.map(place)).collect();
    let near = |at: usize, end: usize| at.saturating_sub(1)..end.min(at + 2);
    let mut wrong = 0.0;
    for y in 0..height {
        let (level, mut flips, mut is_inside) = (y as f32 + 0.5, vec![false; width + 1], false);
        for [a, b] in segments.iter().filter(|[a, b]| (a.y <= level) != (b.y <= level)) {
            flips[((a.x + (b.x - a.x) * (level - a.y) / (b.y - a.y)).round() as usize).min(width)] ^= true;
        }
        for (x, flip) in flips[..width].iter().enumerate() {
            is_inside ^= flip;
            let differs = |x: usize, y: usize| ink[y * width + x] != is_inside;
            wrong += f32::from(differs(x, y) && near(y, height).all(|y| near(x, width).all(|x| differs(x, y))));
        }
    }
    wrong / area
}

#[track_caller]
pub fn assert_as_resvg_draws(source: &str) {
    let off = difference(&table("svg", source).unwrap(), &render(source).unwrap());
    assert!(off < 0.005, "{off} of the area differs: {source}");
}

fn drawings(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let all = paths.into_iter().flat_map(|path| if path.is_dir() { drawings(&path) } else { vec![path] });
    all.filter(|path| path.extension().is_some_and(|ending| ending == "svg")).collect()
}

#[test]
#[ignore = "needs SVG_FOLDER"]
fn a_folder_of_drawings_agrees_with_its_pictures() {
    let folder = PathBuf::from(std::env::var_os("SVG_FOLDER").expect("SVG_FOLDER names a folder"));
    let (mut agree, mut differ, mut refused, mut times) = (0, 0, 0, Vec::<Duration>::new());
    for path in drawings(&folder) {
        let source = String::from_utf8_lossy(&std::fs::read(&path).unwrap()).into_owned();
        let picture = Pixmap::load_png(path.with_extension("png")).ok().or_else(|| render(&source));
        let start = Instant::now();
        let outline = table("svg", &source);
        times.push(start.elapsed());
        let outline = outline.or_else(|why| if why.contains("paints nothing") { Ok([].into()) } else { Err(why) });
        match outline.map(|outline| picture.map_or(1.0, |picture| difference(&outline, &picture))) {
            Ok(off) if off <= 0.01 => agree += 1,
            Ok(off) => {
                differ += 1;
                println!("{}: differs by {:.1}%", path.display(), 100.0 * off);
            }
            Err(why) => {
                refused += 1;
                println!("{}: refused: {why}", path.display());
            }
        }
    }
    times.sort();
    let (median, longest) = (times[times.len() / 2], times[times.len() - 1]);
    println!("{agree} agree, {differ} differ, {refused} refused. Median {median:.2?}, longest {longest:.2?}");
    assert_eq!(differ, 0);
}
