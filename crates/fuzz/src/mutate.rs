//! Changing bytes seldom leaves a valid scene, so half of all mutations are edits to one.

use fastrand::Rng;
use glam::{Vec2, Vec3};
use pomelo_nodes::{InputType, Value, catalogue};
use pomelo_scene::{Edit, Name, Node, Pin, Scene, Wire, random};

const EXTREMES: [f32; 12] = [0.0, 1.0, 0.5, 2.0, 360.0, 4096.0, 1e-45, 1e-20, 1e-4, 1e7, 1e20, f32::MAX];

/// For `fuzz_mutator!`.
pub fn scene_text(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let rng = &mut Rng::with_seed(seed.into());
    match rng.bool().then(|| edited(&data[..size], rng)).flatten().filter(|text| text.len() <= max_size) {
        Some(text) => {
            data[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
}

fn edited(data: &[u8], rng: &mut Rng) -> Option<String> {
    let mut scene = match rng.u8(..20) {
        0 => random::showing(rng.choice(catalogue())?, rng.u64(..))?,
        _ => Scene::from_ron(str::from_utf8(data).ok()?).ok()?,
    };
    for _ in 0..rng.u8(1..8) {
        let group = rng.choice(scene.graphs().map(|(group, _)| group.cloned()).collect::<Vec<_>>())?;
        if let Some(edit) = edit(&scene, group.as_ref(), rng) {
            _ = scene.apply(group.as_ref(), edit);
        }
    }
    Some(scene.to_ron())
}

fn edit(scene: &Scene, group: Option<&Name>, rng: &mut Rng) -> Option<Edit> {
    let graph = scene.graph(group)?;
    let ((name, node), (other, other_node)) = (rng.choice(graph)?, rng.choice(graph)?);
    let (kind, other_kind) = (scene.kind_of(node).ok()?, scene.kind_of(other_node).ok()?);
    let (input, new_kind) = (rng.choice(&kind.inputs)?, rng.choice(catalogue())?.name.as_str());
    let (pin, both) = (Pin::new(name, &input.name), vec![name.clone(), other.clone()]);
    Some(match rng.u8(..16) {
        0 => Edit::SetKind(name.clone(), new_kind.into()),
        1 | 2 => Edit::Wrap(both[..rng.usize(1..=2)].into(), new_kind.into(), Node::new(new_kind)),
        3 => Edit::Add(new_kind.into(), Node::new(new_kind)),
        4 | 5 => {
            Edit::Connect(Wire::from_output(other, &other_kind, rng.choice(0..other_kind.outputs.len())?), pin, None)
        }
        6 => rng.choice([Edit::MakeGroup(both, "group".into()), Edit::Ungroup(name.clone()), Edit::Expose(pin)])?,
        7 => {
            rng.choice([Edit::Dissolve(both.clone()), Edit::Duplicate(both, Vec2::X), Edit::Mute(name.clone(), true)])?
        }
        _ => Edit::SetValue(pin, Some(value(input.ty, rng))),
    })
}

fn value(ty: InputType, rng: &mut Rng) -> Value {
    let (count, is_on) = (rng.usize(..6), rng.bool());
    let mut number = || EXTREMES[rng.usize(..EXTREMES.len())] * if rng.u8(..4) == 0 { -1.0 } else { 1.0 };
    match ty {
        InputType::Flag => Value::Flag(is_on),
        InputType::Rows(width) => Value::Rows((0..count).map(|_| (0..width).map(|_| number()).collect()).collect()),
        InputType::Number | InputType::Turn | InputType::Material => Value::Number(number()),
        _ => Value::Vector(Vec3::new(number(), number(), number())),
    }
}
