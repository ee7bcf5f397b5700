//! A small picture of each shape node in view.
//!
//! They are traced on the CPU beside the frame, and only while nothing is being dragged, so they take nothing from the
//! viewport and compile no shader. Each is known by a fingerprint of all that feeds its node, so an edit redraws only
//! the nodes that it reaches.

use std::cell::RefCell;
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use egui::{Color32, ColorImage, Context, Painter, Rect, TextureHandle, TextureOptions, pos2};
use glam::{Vec3, vec2};
use pomelo_field::{Program, View};
use pomelo_scene::{Camera, Name, Scene, Wire};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::Session;
use crate::background::Background;
use crate::viewport::{Subject, showing};

/// In pixels, and a multiple of 8.
const SIDE: usize = 80;
/// How many a job draws before it hands them over.
const BATCH: usize = 16;
/// Past this many, those that are out of view are dropped.
const MOST_KEPT: usize = 1500;

fn draw(scene: &Scene, group: Option<&Name>, wire: Wire) -> Option<ColorImage> {
    let program =
        Program::lower(&Scene { camera: Camera::default(), ..showing(scene, group, vec![wire], None) }).ok()?;
    let fitted = program.setup().ok()?.view;
    let (view, subject) =
        (View { eye: fitted.target.lerp(fitted.eye, 0.88), ..fitted }, Subject::new(Arc::new(program), 0.0));
    let mut caster = subject.caster()?;
    // In tiles of 8 x 8, which are the caster's bundles.
    let pixel = |index: usize| [index / 64 % (SIDE / 8) * 8 + index % 8, index / 64 / (SIDE / 8) * 8 + index % 64 / 8];
    let ray = |[x, y]: [usize; 2]| view.ray(vec2(x as f32, y as f32) + 0.5 - SIDE as f32 / 2.0, SIDE as f32);
    let rays: Vec<_> = (0..SIDE * SIDE).map(pixel).map(ray).collect();
    let sightings = caster.cast(&rays);
    // A near miss softens an edge. Away from any hit, it is the field coming near 0 with no solid there.
    let solid: FxHashSet<_> = (0..SIDE * SIDE).filter(|&index| sightings[index].is_hit()).map(pixel).collect();
    let is_by_solid = |[x, y]: [usize; 2]| {
        (0..9).any(|near| solid.contains(&[(x + near % 3).wrapping_sub(1), (y + near / 3).wrapping_sub(1)]))
    };
    let hits: Vec<_> = sightings
        .into_iter()
        .enumerate()
        .filter(|&(index, seen)| seen.gap < 0.6 && is_by_solid(pixel(index)))
        .collect();
    let points: Vec<_> = hits.iter().map(|&(index, seen)| rays[index].at(seen.t)).collect();
    let (reach, light) = (view.eye.distance(view.target), view.axes() * Vec3::new(-0.45, 0.65, -0.6));
    let mut image = ColorImage::filled([SIDE; 2], Color32::TRANSPARENT);
    for (&(index, seen), (surface, normal)) in hits.iter().zip(caster.describe(&points, rays[0].pixel(reach) / 4.0)) {
        let lit = if subject.program.is_flat() { 1.0 } else { 0.3 + 0.75 * normal.dot(light).max(0.0) };
        let [red, green, blue] = (surface.color * lit * 255.0).to_array().map(|channel| channel as u8);
        // Endless shapes fade out toward the rim.
        let off_middle = (rays[index].direction - view.axes().z_axis).length() / view.half_height();
        let rim =
            if subject.frame()?.extent.bounds.is_endless() { (4.0 * (1.0 - off_middle)).clamp(0.0, 1.0) } else { 1.0 };
        let [x, y] = pixel(index);
        image[(x, y)] = Color32::from_rgb(red, green, blue).gamma_multiply((1.0 - seen.gap / 0.6) * rim);
    }
    Some(image)
}

/// What each shape node of a graph looks like, as a number, with the wire that leaves it.
type Fingerprints = FxHashMap<Name, (u64, Wire)>;

fn fingerprints(scene: &Scene, group: Option<&Name>) -> Fingerprints {
    fn of(value: impl Hash) -> u64 {
        FxBuildHasher.hash_one(value)
    }
    let content =
        |node: &pomelo_scene::Node| format!("{:?}", (&node.kind, &node.group, &node.values, &node.wires, node.muted));
    let groups = of(scene
        .groups
        .values()
        .flat_map(|group| {
            group.nodes.values().map(|node| content(node)).chain([format!("{:?}", (&group.inputs, &group.outputs))])
        })
        .collect::<Vec<_>>());
    let (shared, parameters) = (of(format!("{:?}", (&scene.materials, group))), of(format!("{:?}", scene.parameters)));
    // Inside a group, the inputs come from an instance in the top graph.
    let outside = of(group.map(|_| scene.nodes.values().map(|node| content(node)).collect::<Vec<_>>()));
    let analysis = scene.analyse(group);
    let mut prints = vec![0; analysis.nodes.len()];
    for &index in &analysis.order {
        let node = &analysis.nodes[index];
        let reads_afar = node.node.group.is_some() || matches!(node.kind.role, pomelo_nodes::Role::Source(_));
        let sources: Vec<_> = node.links.iter().map(|link| prints[link.from]).collect();
        prints[index] = of((content(&node.node), sources, shared, reads_afar.then_some((groups, parameters, outside))));
    }
    let shapes =
        analysis.nodes.iter().zip(prints).filter(|(node, _)| node.outputs.first().is_some_and(|flow| flow.is_shape()));
    shapes.map(|(node, print)| (node.name.clone(), (print, Wire::from_output(&node.name, &node.kind, 0)))).collect()
}

enum Done {
    Fingerprints(Fingerprints),
    Pictures(Vec<(u64, Option<TextureHandle>)>),
}

#[derive(Default)]
pub struct Thumbnails {
    /// The program and the graph that `prints` are for.
    state: Option<(Arc<Program>, Option<Name>)>,
    prints: Fingerprints,
    /// There is none for a shape that is empty or has a problem.
    pictures: FxHashMap<u64, Option<TextureHandle>>,
    /// What each node showed last, which stands in while its new picture is drawn.
    shown: RefCell<FxHashMap<Name, u64>>,
    /// The nodes that have been painted in this frame.
    wanted: RefCell<Vec<Name>>,
    job: Background<Done>,
}

impl Thumbnails {
    pub fn is_busy(&self) -> bool {
        self.job.is_busy()
    }

    /// Paints a node's picture if it has one, and asks for it if not. Returns whether it has.
    pub fn paint(&self, painter: &Painter, node: &Name, rect: Rect) -> bool {
        self.wanted.borrow_mut().push(node.clone());
        let mut shown = self.shown.borrow_mut();
        if let Some((print, _)) = self.prints.get(node).filter(|(print, _)| self.pictures.contains_key(print)) {
            shown.insert(node.clone(), *print);
        }
        let picture = shown.get(node).and_then(|print| self.pictures.get(print)?.as_ref());
        picture
            .map(|picture| {
                painter.image(picture.id(), rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE)
            })
            .is_some()
    }
}

/// Takes in what has been drawn, and starts on what the frame found missing.
pub fn tend(context: &Context, session: &mut Session) {
    let (program, group, own) = (session.program.clone(), session.group().cloned(), &mut session.thumbnails);
    let wanted = own.wanted.take();
    match own.job.take() {
        Some(Done::Fingerprints(prints)) => own.take_prints(prints),
        Some(Done::Pictures(pictures)) => own.pictures.extend(pictures),
        None if own.job.is_busy() => return,
        None => return own.start(context, program, group, &wanted),
    }
    context.request_repaint();
    own.start(context, program, group, &wanted);
}

impl Thumbnails {
    /// Drops the pictures of nodes as they no longer are, but for those that stand in.
    fn take_prints(&mut self, prints: Fingerprints) {
        let shown = self.shown.get_mut();
        shown.retain(|name, _| prints.contains_key(name));
        let needed: FxHashSet<_> = prints.values().map(|(print, _)| print).chain(shown.values()).collect();
        self.pictures.retain(|print, _| needed.contains(print));
        self.prints = prints;
    }

    fn start(&mut self, context: &Context, program: Arc<Program>, group: Option<Name>, wanted: &[Name]) {
        if wanted.is_empty()
            || context.input(|input| input.pointer.any_down())
            || program.scene.graph(group.as_ref()).is_none()
        {
            return;
        }
        if self.state.as_ref().is_none_or(|state| !Arc::ptr_eq(&state.0, &program) || state.1 != group) {
            if self.state.replace((program.clone(), group.clone())).is_some_and(|state| state.1 != group) {
                (self.prints, self.shown) = Default::default();
            }
            return self.job.start(context, move || Done::Fingerprints(fingerprints(&program.scene, group.as_ref())));
        }
        let prints = || wanted.iter().filter_map(|name| self.prints.get(name));
        if self.pictures.len() > MOST_KEPT.max(2 * wanted.len()) {
            let in_view: FxHashSet<_> = prints().map(|(print, _)| *print).collect();
            self.pictures.retain(|print, _| in_view.contains(print));
        }
        let missing: FxHashMap<_, _> =
            prints().filter(|(print, _)| !self.pictures.contains_key(print)).take(BATCH).cloned().collect();
        if !missing.is_empty() {
            let textures = context.clone();
            let picture = move |(print, wire)| {
                let image = draw(&program.scene, group.as_ref(), wire);
                (print, image.map(|image| textures.load_texture("thumbnail", image, TextureOptions::LINEAR)))
            };
            self.job.start(context, move || Done::Pictures(missing.into_iter().map(picture).collect()));
        }
    }
}
