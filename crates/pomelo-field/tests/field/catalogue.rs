//! What every kind promises, at its defaults, near them, and at degenerate values. No kind is named here.

use std::sync::Arc;

use fastrand::Rng;
use glam::{Vec3, Vec4};
use pomelo_field::{Evaluator, Fence, Frame, Kernel, Program, Tape};
use pomelo_nodes::{
    Aabb, Binding, Input, InputType, Kind, Known, Role, Span, Type, Typed, UNPROVEN_SLOPE, Unit, Value, catalogue,
};
use pomelo_scene::{Node, Parameter, Scene, Wire};

use crate::{random_point, scene_of};

const DEGENERATE: [f32; 5] = [0.0, -0.4, -3.0, 1e-7, 1e6];

/// Lopsided and off centre, so that no symmetry hides a mistake.
const OPERANDS: &str = r#"
    "solid 0": (kind: "box", values: {"center": (0.3, 0.1, -0.1), "size": (0.9, 0.5, 0.3), "rotation": (10, 30, 20)}),
    "solid 1": (kind: "sphere", values: {"center": (0, 0.2, 0.1), "radius": 0.4}),
    "flat 0": (kind: "rectangle", values: {"center": (0.3, 0.1, 0), "width": 0.9, "height": 0.3, "rotation": 20}),
    "flat 1": (kind: "circle", values: {"center": (0, 0.2, 0), "radius": 0.35}),
    "noise": (kind: "noise"),
    "out": (kind: "union")"#;

/// One node with its operands.
struct Case {
    what: String,
    kind: &'static Kind,
    node: Node,
    is_degenerate: bool,
}

fn numbers(kind: &Kind) -> impl Iterator<Item = (&Input, Vec3)> {
    let inputs = kind.inputs.iter().filter(|input| input.ty.takes_wire() && input.ty != InputType::Color);
    inputs.filter_map(|input| Some((input, input.default.as_ref()?.components()?)))
}

fn typed(input: &Input, value: Vec3) -> Value {
    if input.ty.accepts(Type::Vector) { Value::Vector(value) } else { Value::Number(value.x) }
}

fn varied(kind: &Kind, mut node: Node, rng: &mut Rng) -> Node {
    for (input, default) in numbers(kind) {
        let from_zero = if input.unit == Unit::Degrees { 70.0 } else { 0.2 };
        let reach = Vec3::select(default.cmpeq(Vec3::ZERO), Vec3::splat(from_zero), default * 0.5);
        let value = input.nearest_valid(default + reach * random_point(rng, 1.0));
        node = node.with_value(&input.name, typed(input, value));
    }
    let flags = kind.inputs.iter().filter(|input| input.ty == InputType::Flag);
    flags.fold(node, |node, input| node.with_value(&input.name, Value::Flag(rng.bool())))
}

fn cases() -> Vec<Case> {
    let (mut cases, mut rng) = (Vec::new(), Rng::with_seed(1));
    for kind in catalogue().iter().filter(|kind| kind.rules().is_some()) {
        let takes = |ty| kind.inputs.iter().any(|input| input.ty == ty);
        let families: &[&str] = match () {
            _ if takes(InputType::Shape) => &["solid", "flat"],
            _ if takes(InputType::Flat) => &["flat"],
            _ => &["solid"],
        };
        for family in families {
            let slots = kind.inputs.iter().filter(|input| input.ty.is_shape());
            let slots = slots.flat_map(|input| std::iter::repeat_n(input, 1 + usize::from(input.many)));
            let plain = slots.enumerate().fold(Node::new(&kind.name), |node, (index, input)| {
                node.with_wire(&input.name, Wire::from_node(format!("{family} {index}")))
            });
            let mut add = |node: Node, is_degenerate| {
                let what = format!("{} of a {family} with {:?}", kind.name, node.values);
                cases.push(Case { what, kind, node, is_degenerate });
            };
            add(plain.clone(), false);
            (0..8).for_each(|_| add(varied(kind, plain.clone(), &mut rng), false));
            for value in DEGENERATE.map(Vec3::splat) {
                let with = |node: Node, (input, _): (&Input, Vec3)| node.with_value(&input.name, typed(input, value));
                numbers(kind).for_each(|input| add(with(plain.clone(), input), true));
                add(numbers(kind).fold(plain.clone(), with), true);
            }
            for input in &kind.inputs {
                let emptied = match input.ty {
                    InputType::Rows(width) => {
                        [0, 1, 3].map(|count| Value::Rows(vec![vec![0.0; width]; count].into())).into()
                    }
                    InputType::Text if kind.table.is_some() => vec![Value::Text("".into())],
                    _ => Vec::new(),
                };
                emptied.into_iter().for_each(|value| add(plain.clone().with_value(&input.name, value), true));
            }
        }
    }
    cases
}

struct Field {
    program: Program,
    frame: Frame,
}

impl Field {
    /// The node grown by `level`. None if it is refused for having too many copies, or too high a count.
    fn of(node: &Node, level: f32) -> Option<Self> {
        Self::with_knob(node, level, None)
    }

    /// The same, with a node named "knob" that reads a parameter, and with a frame that holds over all its range.
    fn with_knob(node: &Node, level: f32, knob: Option<Parameter>) -> Option<Self> {
        let grown = Node::new("offset").with_value("amount", Value::Number(level));
        Self::under(grown.with_wire("shape", Wire::from_node("node")), node, knob)
    }

    /// The field of `out`, which is wired from the node.
    fn under(out: Node, node: &Node, knob: Option<Parameter>) -> Option<Self> {
        static BASE: std::sync::LazyLock<Scene> = std::sync::LazyLock::new(|| scene_of(OPERANDS));
        let mut scene = BASE.clone();
        scene.nodes.insert("node".into(), Arc::new(node.clone()));
        scene.nodes.insert("out".into(), Arc::new(out));
        if let Some(parameter) = knob {
            let reader = Node::new("parameter").with_value("name", Value::Text("knob".into()));
            scene.nodes.insert("knob".into(), Arc::new(reader));
            scene.parameters.insert("knob".into(), parameter);
        }
        let program = Program::lower(&scene).unwrap();
        match if knob.is_some() { program.at_any_time() } else { program.at(0.0) } {
            Err(problem) if ["too many copies", "its range is"].iter().any(|cause| problem.message.contains(cause)) => {
                None
            }
            frame => Some(Self { frame: frame.unwrap(), program }),
        }
    }

    /// Random points, many of them on the axes and on the planes between them.
    fn points(&self, count: usize, reach: f32) -> Vec<Vec3> {
        let mut rng = Rng::with_seed(2);
        let mut point = || {
            let kept = Vec3::from_array([(); 3].map(|()| f32::from(rng.u8(..6) > 0)));
            let point = random_point(&mut rng, reach) * kept;
            if self.program.is_flat() { point.with_z(0.0) } else { point }
        };
        (0..count).map(|_| point()).collect()
    }

    fn at(&self, points: &[Vec3]) -> Vec<f32> {
        let tape = Tape::new(&self.program);
        let mut evaluator = Evaluator::<16>::new(&self.program, &self.frame, &tape).unwrap();
        evaluator.probe(points).into_iter().map(|(distance, _)| distance).collect()
    }

    /// Describes a point that is inside the shape but outside its bounds, if it finds one.
    fn lost_point(&self) -> Option<String> {
        let (points, bounds) = ([self.points(800, 1.0), self.points(400, 3.0)].concat(), self.frame.extent.bounds);
        let is_lost = |(point, distance): &(&Vec3, f32)| *distance < -1e-4 && !bounds.grown(1e-4).contains(**point);
        let (point, distance) = points.iter().zip(self.at(&points)).find(is_lost)?;
        Some(format!("{distance} at {point}, outside {bounds:?}"))
    }

    fn slope(&self) -> f32 {
        self.frame.facts(self.program.root.unwrap()).slope
    }
}

/// Fails with the first complaint about each kind.
fn check_cases(check: impl Fn(&Case) -> Option<String>) {
    let mut complaints = std::collections::BTreeMap::new();
    for case in cases() {
        if let Some(complaint) = check(&case) {
            complaints.entry(&case.kind.name).or_insert(format!("{}: {complaint}", case.what));
        }
    }
    assert!(complaints.is_empty(), "{}", complaints.into_values().collect::<Vec<_>>().join("\n"));
}

#[test]
fn distances_are_finite() {
    check_cases(|case| {
        let field = Field::of(&case.node, 0.0)?;
        let points = [field.points(200, 1.5), field.points(24, 1e6), vec![Vec3::ZERO]].concat();
        let (point, distance) = points.iter().zip(field.at(&points)).find(|(_, distance)| !distance.is_finite())?;
        Some(format!("{distance} at {point}"))
    });
}

#[test]
fn bounds_hold_the_shape_and_all_that_is_near_it() {
    check_cases(|case| [0.0, 0.15].into_iter().find_map(|level| Field::of(&case.node, level)?.lost_point()));
}

/// A bound that stood in for the distance within reach of an offset, a displacement or a blend would become solid. The
/// field is taken from under a huge offset, which pushes every such bound far away.
#[test]
fn no_bound_leaks_into_what_is_made_of_a_shape() {
    const HUGE: f32 = 6.0;
    let wired = |kind: &str, input: &str, value: f32| Node::new(kind).with_value(input, Value::Number(value));
    check_cases(|case| {
        (!case.is_degenerate).then_some(())?;
        let free = Field::of(&case.node, HUGE).expect("it has few copies");
        let points = free.points(1500, 2.0);
        let own: Vec<_> = free.at(&points).into_iter().map(|distance| distance + HUGE).collect();
        let other = if free.program.is_flat() { "flat 1" } else { "solid 1" };
        let under = |out: Node| Field::under(out, &case.node, None).expect("it has few copies").at(&points);
        let of = |out: Node, source: &str| out.with_wire("shape", Wire::from_node(source));
        let (to_other, bumpy) = (
            under(of(Node::new("transform"), other)),
            wired("displace", "amount", 1.2).with_wire("pattern", Wire::from_node("noise")),
        );
        let raised = under(of(bumpy.clone(), other));
        let blend = ["node", other]
            .into_iter()
            .fold(wired("smooth_union", "k", 1.5), |blend, name| blend.with_wire("shapes", Wire::from_node(name)));
        let found = [under(of(wired("offset", "amount", 0.8), "node")), under(of(bumpy, "node")), under(blend)];
        points.iter().enumerate().find_map(|(index, point)| {
            let (a, b) = (own[index], to_other[index]);
            let exact = [a - 0.8, a + raised[index] - b, a.min(b) - (1.5 - (a - b).abs()).max(0.0).powi(2) / 6.0];
            let way = (0..3).find(|&way| exact[way].abs() > 1e-4 && (exact[way] < 0.0) != (found[way][index] < 0.0))?;
            Some(format!(
                "under {}, {} at {point} should be {}",
                ["offset", "displace", "a blend"][way],
                found[way][index],
                exact[way]
            ))
        })
    });
}

/// As in an export, which leaves time and parameters free.
#[test]
fn bounds_hold_over_the_whole_range_of_an_input() {
    check_cases(|case| {
        let (mut rng, mut inputs) = (Rng::with_seed(5), numbers(case.kind).filter(|_| !case.is_degenerate));
        inputs.find_map(|(input, _)| {
            let value = case.node.value(input)?.components()?.x;
            let [below, above] = [(); 2].map(|()| rng.f32() * (1.5 * value.abs()).max(0.3));
            let (min, max) =
                rng.choice([(value - below, value), (value, value + above), (value - below, value + above)])?;
            let node = case.node.clone().with_wire(&input.name, Wire::from_node("knob"));
            let lost = Field::with_knob(&node, 0.1, Some(Parameter { value, min, max }))?.lost_point()?;
            Some(format!("with `{}` from {min} to {max}, {lost}", input.name))
        })
    });
}

#[test]
fn distances_grow_outside_their_fences_as_stated() {
    check_cases(|case| {
        let field = Field::of(&case.node, 0.0).filter(|_| !is_huge(case))?;
        let node = field.program[field.program.root?].shape()?.operands()[0];
        let Fence { bounds, rate } = field.program.fences(&field.frame)[node.index()].0?;
        let points = field.points(300, 2.5);
        points.iter().zip(field.at(&points)).find_map(|(point, distance)| {
            let outside = point.distance(point.clamp(bounds.low, bounds.high));
            (outside > 0.0 && distance < rate * outside - 1e-3)
                .then(|| format!("{distance} at {point}, {outside} outside"))
        })
    });
}

/// Rounding swamps the slope of something a million units large.
fn is_huge(case: &Case) -> bool {
    case.node.values.values().any(|value| value.components().is_some_and(|value| value.max_element() > 1e5))
}

#[test]
fn slopes_are_not_exceeded() {
    check_cases(|case| {
        let field = Field::of(&case.node, 0.0).filter(|_| !is_huge(case))?;
        let slope = Some(field.slope()).filter(|&slope| slope != UNPROVEN_SLOPE && slope < 1e3)?;
        let points = field.points(if case.is_degenerate { 400 } else { 2000 }, 1.2);
        let nudges = field.points(points.len() + 1, 0.01);
        let nudged: Vec<_> = points.iter().zip(&nudges[1..]).map(|(point, nudge)| point + nudge).collect();
        // A kind that warps space states its slope where the shape is. Elsewhere it only keeps steps safe.
        let holds_within = if case.kind.hooks().space.is_some() { 0.01 } else { f32::INFINITY };
        (points.iter().zip(field.at(&points)).zip(nudged.iter().zip(field.at(&nudged)))).find_map(|((p, a), (q, b))| {
            let is_steep = (a - b).abs() > slope * p.distance(*q) * 1.001 + 2e-5 && a.abs() < holds_within;
            is_steep.then(|| format!("slope {} at {p}, stated {slope}", (a - b).abs() / p.distance(*q)))
        })
    });
}

#[test]
fn no_step_crosses_the_surface() {
    check_cases(|case| {
        let field = Field::of(&case.node, 0.0).filter(|field| !case.is_degenerate && field.slope() < 1e3)?;
        let (near, far) = (field.points(3000, 1.2), field.points(300, 3.0));
        let inside = near.iter().zip(field.at(&near)).filter(|(_, distance)| *distance < 0.0);
        let inside: Vec<_> = inside.map(|(point, _)| *point).take(300).collect();
        far.iter().zip(field.at(&far)).find_map(|(point, distance)| {
            let crossed = inside.iter().find(|inner| distance / field.slope() > inner.distance(*point) + 1e-4)?;
            Some(format!("{distance} at {point} with slope {}, but {crossed} is inside", field.slope()))
        })
    });
}

#[test]
fn no_length_moves_a_surface_faster_than_its_sensitivity() {
    check_cases(|case| {
        let field =
            Field::of(&case.node, 0.0).filter(|field| !case.is_degenerate && field.slope() != UNPROVEN_SLOPE)?;
        let (points, mut rng) = (field.points(600, 1.0), Rng::with_seed(3));
        let before = field.at(&points);
        let mut lengths =
            numbers(case.kind).filter(|(input, _)| input.unit == Unit::Length && input.sensitivity.is_finite());
        lengths.find_map(|(input, _)| {
            let value = case.node.value(input)?.components()?;
            let change =
                0.01 * if input.ty == InputType::Number { Vec3::ONE } else { random_point(&mut rng, 1.0).normalize() };
            let after =
                Field::of(&case.node.clone().with_value(&input.name, typed(input, value + change)), 0.0)?.at(&points);
            let most = before.iter().zip(after).map(|(a, b)| (a - b).abs() / 0.01).fold(0.0, f32::max);
            (most > input.sensitivity * field.slope() + 0.02)
                .then(|| format!("`{}` has sensitivity {most}", input.name))
        })
    });
}

/// A value node by itself, with one of its inputs moving within a range.
struct Moving<'a> {
    kind: &'a Kind,
    values: Vec<Vec3>,
    table: Vec<Vec4>,
    input: usize,
}

impl Moving<'_> {
    fn result(&self, output: usize, value: Vec3, point: Vec3) -> Vec3 {
        let function = &self.kind.hooks().outputs[output][1];
        let args = function.params.iter().map(|param| match param.binding {
            Binding::Input(input) => (if input == self.input { value } else { self.values[input] }).extend(0.0),
            Binding::Table => Vec4::new(0.0, self.table.len() as f32, 0.0, 0.0),
            Binding::Time => Vec4::splat(self.values[0].x + 0.7),
            _ => point.extend(0.0),
        });
        Kernel::of(function).unwrap().run_once(args, &self.table, &mut Vec::new()).truncate()
    }

    /// The span of an output if the input stays in `range` and changes no faster than position does.
    fn span(&self, output: usize, range: Aabb) -> Span {
        let mut spans: Vec<_> = self.values.iter().copied().map(Span::exactly).collect();
        spans[self.input] = Span { slope: 1.0, ..Span::within(range) };
        let inputs: Vec<_> = (0..spans.len() as u32).collect();
        let (table, operands) = (&self.table, [Aabb::EMPTY; 2]);
        let known =
            Known { kind: self.kind, spans: &spans, inputs: &inputs, table, level: 0.0, operands, is_flat: false };
        self.kind.outputs[output].rule.unwrap()(&known)
    }
}

#[test]
fn values_are_finite_and_keep_within_their_stated_range_and_slope() {
    let mut rng = Rng::with_seed(4);
    for kind in catalogue().iter().filter(|kind| matches!(kind.role, Role::Value)) {
        for trial in 0..300 {
            let node = varied(kind, Node::new(&kind.name), &mut rng);
            let typed_in: Vec<_> = kind.inputs.iter().map(|input| node.value(input)).collect();
            let table =
                kind.table.map_or(Vec::new(), |rule| rule(&Typed { kind, values: &typed_in }).unwrap().to_vec());
            let values = typed_in.iter().map(|value| value.and_then(Value::components).unwrap_or_default()).collect();
            let mut moving = Moving { kind, values, table, input: rng.usize(..kind.inputs.len()) };
            let (input, output) = (&kind.inputs[moving.input], trial % kind.outputs.len());
            let is_vector = input.ty.accepts(Type::Vector);
            let mut draw = |reach: f32| {
                Some(random_point(&mut rng, reach))
                    .filter(|_| is_vector)
                    .unwrap_or(Vec3::splat(reach * (2.0 * rng.f32() - 1.0)))
            };
            let [middle, offset, nudge] = [2.0, 0.95, 0.05].map(&mut draw);
            let (middle, reach) = if input.ty.takes_wire() {
                (middle, [0.1, 1.0, 5.0][trial % 3])
            } else {
                (moving.values[moving.input], 0.0)
            };
            let span = moving.span(output, Aabb::new(middle, middle).grown(reach));
            let apart = reach * if is_vector { nudge.length() } else { nudge.x.abs() };
            let (point, way) = (random_point(&mut rng, 3.0), random_point(&mut rng, 1.0).normalize());
            let a = moving.result(output, middle + reach * offset, point);
            let b = moving.result(output, middle + reach * (offset + nudge), point + way * apart);
            let what =
                format!("{} with `{}` near {middle}: {a} and {b}, {apart} apart, in {span:?}", kind.name, input.name);
            let change = if kind.outputs[output].ty == Some(Type::Number) { (a - b).x.abs() } else { (a - b).length() };
            let rounding = 1e-4 * a.abs().max_element().max(1.0);
            assert!(span.range().grown(rounding).contains(a), "{what}");
            assert!(span.slope.is_infinite() || change <= span.slope * apart + span.jump + rounding, "{what}");

            let wired = moving.values.iter_mut().zip(&kind.inputs).filter(|(_, input)| input.ty.takes_wire());
            wired.for_each(|(value, _)| *value = Vec3::splat(rng.choice(DEGENERATE).unwrap()));
            let result = moving.result(output, moving.values[moving.input], point);
            assert!(result.is_finite(), "{} of {:?}", kind.name, moving.values);
        }
    }
}
