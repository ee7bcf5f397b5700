//! Meshes scenes of spheres, boxes and unions with Pomelo and with Fidget's JIT, on the same field and with cells of
//! the same size, and prints the median CPU time of each.
//!
//! cargo run --release --manifest-path benches/fidget/Cargo.toml -- SCENE...

use anyhow::{Context as _, bail, ensure};
use cpu_time::ProcessTime;
use fidget::context::{Context, Tree};
use fidget::jit::JitShape;
use fidget::mesh::{Octree, Settings};
use glam::{Mat3, Quat, Vec3};
use pomelo_field::{Evaluator, Form, Frame, Id, Program, Tape};
use pomelo_mesh::{Options, UNWATCHED};
use pomelo_scene::Scene;

const DEPTH: u8 = 8;
const RUNS: usize = 5;

fn length([x, y, z]: [Tree; 3]) -> Tree {
    (x.square() + y.square() + z.square()).sqrt()
}

/// The program's field at `point`.
fn tree(program: &Program, frame: &Frame, point: &[Tree; 3]) -> anyhow::Result<Tree> {
    let mut trees = vec![Tree::constant(0.0); program.ops.len()];
    for (id, shape) in program.shapes() {
        let node = program.node(id);
        let input = |name| frame.value(Id(node.inputs[node.kind.input_index(name).expect("the kind has it")]));
        let moved = || [0, 1, 2].map(|axis| point[axis].clone() - input("center")[axis]);
        let operand = |side: usize| trees[shape.operands()[side].index()].clone();
        trees[id.index()] = match (node.kind.name.as_str(), &shape.form) {
            (_, Form::Adjust { call: None, .. }) => operand(0),
            ("sphere", _) => length(moved()) - input("radius").x,
            ("box", &Form::Primitive { rotation: Some(turn), .. }) => {
                let (axes, moved, round) = (Mat3::from_quat(Quat::from_vec4(frame.value(turn))), moved(), input("round").x);
                let along = |axis: usize| match axes == Mat3::IDENTITY {
                    true => moved[axis].clone(),
                    false => (0..3).map(|it| moved[it].clone() * axes.col(axis)[it]).reduce(|a, b| a + b).expect("three"),
                };
                let beyond = [0, 1, 2].map(|axis| along(axis).abs() - (input("size")[axis] / 2.0 - round));
                let inside = beyond[0].max(beyond[1].max(beyond[2].clone())).min(0.0);
                length(beyond.map(|it| it.max(0.0))) + inside - round
            }
            ("smooth_union", _) if input("k").x > 0.0 => {
                let (a, b, k) = (operand(0), operand(1), input("k").x);
                a.min(b.clone()) - (k - (a - b).abs()).max(0.0).square() * (0.25 / k)
            }
            ("union" | "smooth_union", _) => operand(0).min(operand(1)),
            (other, _) => bail!("`{other}` is not a sphere, a box or a union"),
        };
    }
    Ok(trees[program.root.context("the scene is empty")?.index()].clone())
}

/// The CPU seconds of all threads, and what the job gave.
fn timed<T>(job: impl FnOnce() -> T) -> (f64, T) {
    let (start, result) = (ProcessTime::now(), job());
    (start.elapsed().as_secs_f64(), result)
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn compare(path: &str) -> anyhow::Result<()> {
    let program = Program::lower(&Scene::load(path.as_ref())?)?;
    let (frame, tape) = (program.at(0.0)?, Tape::new(&program));
    let options = Options { resolution: 1 << DEPTH, ..Options::default() };
    let (_, summary) = pomelo_mesh::build(&program, &options, UNWATCHED)?;

    // Fidget meshes the cube from -1 to 1.
    let (middle, half) = (summary.bounds.center(), summary.cell * options.resolution as f32 / 2.0);
    let axes = [Tree::x(), Tree::y(), Tree::z()];
    let field = tree(&program, &frame, &[0, 1, 2].map(|axis| axes[axis].clone() * half + middle[axis]))?;
    let (mut context, mut evaluator) = (Context::new(), Evaluator::<1>::new(&program, &frame, &tape)?);
    let root = context.import(&field);
    for step in 0..50 {
        let point = (Vec3::new(0.82, 0.67, 0.55) * step as f32).fract() * 2.0 - 1.0;
        let difference = context.eval_xyz(root, point.x, point.y, point.z)? - evaluator.probe(&[middle + point * half])[0].0;
        ensure!(difference.abs() < 1e-4 * half, "the fields differ by {difference}");
    }

    let shape = JitShape::from(field).try_into().ok().context("the field has free variables")?;
    let (mut ours, mut theirs, mut their_triangles) = (Vec::new(), Vec::new(), 0);
    for _ in 0..RUNS {
        ours.push(timed(|| pomelo_mesh::build(&program, &options, UNWATCHED)).0);
        let (time, mesh) = timed(|| Octree::build(&shape, &Settings { depth: DEPTH, ..Settings::default() }).map(|it| it.walk_dual()));
        their_triangles = mesh.context("Fidget gave no mesh")?.triangles.len();
        theirs.push(time);
    }
    let (ours, theirs) = (median(ours), median(theirs));
    println!("| {path} | {ours:.3} | {} | {theirs:.2} | {their_triangles} | {:.1} |", summary.triangles, theirs / ours);
    Ok(())
}

fn main() -> anyhow::Result<()> {
    println!("| Scene | Pomelo, s | Triangles | Fidget, s | Triangles | Ratio |\n|---|---|---|---|---|---|");
    // Fidget recurses on the depth of the tree.
    let all = || std::env::args().skip(1).try_for_each(|path| compare(&path).with_context(|| path.clone()));
    std::thread::Builder::new().stack_size(1 << 28).spawn(all)?.join().expect("it does not panic")
}
