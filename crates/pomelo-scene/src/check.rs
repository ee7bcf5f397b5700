//! Everything that can be wrong with a scene, apart from its text. Wires and types are judged in `analysis`.

use glam::Vec3;
use pomelo_nodes::{Input, InputType, Role, Source, Value};

use crate::problem::Problems;
use crate::{Analysis, Frames, Group, Name, Problem, Render, Resolved, Scene, unknown};

impl Scene {
    /// Every problem, up to the first 50. A scene with none can be saved and opened again.
    pub fn check(&self) -> Vec<Problem> {
        let mut problems = Problems::default();
        self.check_into(&mut problems, |_, _| {});
        problems.finish()
    }

    /// Hands each graph's analysis to `keep` when it is done with it.
    pub(crate) fn check_into(&self, problems: &mut Problems, mut keep: impl FnMut(Option<&Name>, Analysis)) {
        if let Err(problem) = self.check_size() {
            return problems.add(|| problem);
        }
        self.check_settings(problems);
        self.analyse_all(problems, |group, analysis, problems| {
            for node in analysis.nodes.iter().filter(|node| !node.is_broken) {
                self.check_node(group, node, problems);
            }
            match group {
                Some(name) => check_group(name, &self.groups[name], problems),
                None => self.check_output(&analysis, problems),
            }
            keep(group, analysis);
        });
    }

    fn check_output(&self, analysis: &Analysis, problems: &mut Problems) {
        let Some(name) = &self.output else { return };
        let message = match analysis.get(name).map(|node| (node, node.outputs.first())) {
            None => unknown("output node", name, self.nodes.keys()),
            Some((_, Some(flow))) if !flow.is_shape() => {
                format!("the output must be a shape, but {name:?} gives a {}", flow.ty().label())
            }
            Some((node, None)) if !node.is_broken => {
                format!("the output must be a shape, but {name:?} gives nothing")
            }
            Some(_) => return,
        };
        problems.add(|| Problem::new(message).at_field("output"));
    }

    fn check_node(&self, group: Option<&Name>, resolved: &Resolved, problems: &mut Problems) {
        let Resolved { name, node, kind, .. } = resolved;
        let mut report = |field: &str, message: &dyn Fn() -> String| {
            problems.add(|| Problem::new(message()).on_node(group, name).at_field(field));
        };
        let unknown_input = |input: &str| unknown("input", input, kind.inputs.iter().map(|input| &input.name));
        for (name, value) in &node.values {
            match kind.input(name).map(|input| check_value(input, value)) {
                None => report(name, &|| unknown_input(name)),
                Some(Err(message)) => report(name, &|| message.clone()),
                Some(Ok(())) => {}
            }
        }
        for (name, wires) in &node.wires {
            match kind.input(name) {
                None => report(name, &|| unknown_input(name)),
                Some(input) if wires.len() > 1 && !input.many => {
                    report(name, &|| format!("`{name}` takes one wire, not {}", wires.len()));
                }
                Some(_) => {}
            }
        }
        if node.at.is_some_and(|at| !at.is_finite()) {
            report("at", &|| "`at` must be finite".into());
        }
        let read = node.text("name");
        match (kind.role, group.map(|group| &self.groups[group].inputs)) {
            (Role::Source(Source::Parameter), _) if !self.parameters.contains_key(read) => {
                report("name", &|| unknown("parameter", read, self.parameters.keys()));
            }
            (Role::Source(Source::GroupInput), None) => report("kind", &|| "an `input` node belongs in a group".into()),
            (Role::Source(Source::GroupInput), Some(inputs)) if !inputs.contains_key(read) => {
                report("name", &|| unknown("group input", read, inputs.keys()));
            }
            _ => {}
        }
    }

    pub(crate) fn check_settings(&self, problems: &mut Problems) {
        let mut require = |holds: bool, field: &str, what: &str| {
            if !holds {
                problems.add(|| Problem::new(format!("`{field}` must be {what}")).at_field(field));
            }
        };
        let positive = |number: f32| number.is_finite() && number > 0.0;
        let not_negative = |number: f32| number.is_finite() && number >= 0.0;
        let fraction = |number: f32| (0.0..=1.0).contains(&number);
        let colour = |colour: Vec3| colour.to_array().into_iter().all(fraction);
        let (camera, light, render) = (&self.camera, &self.light, &self.render);
        require(positive(self.unit_mm), "unit_mm", "a finite number above 0");
        require(camera.eye.is_none_or(Vec3::is_finite), "camera.eye", "finite");
        require(camera.target.is_none_or(Vec3::is_finite), "camera.target", "finite");
        require(camera.eye.is_none() || camera.eye != camera.target, "camera.eye", "away from the target");
        require(camera.fov > 0.0 && camera.fov < 180.0, "camera.fov", "between 0 and 180 degrees");
        require(camera.up.is_finite() && camera.up != Vec3::ZERO, "camera.up", "finite and not zero");
        require(light.position.is_none_or(Vec3::is_finite), "light.position", "finite");
        require(not_negative(light.ambient), "light.ambient", "a finite number, 0 or more");
        require(positive(light.shadow_sharpness), "light.shadow_sharpness", "a finite number above 0");
        require(light.shadow_start.is_none_or(not_negative), "light.shadow_start", "a finite number, 0 or more");
        require(light.shadow_reach.is_none_or(not_negative), "light.shadow_reach", "a finite number, 0 or more");
        for (field, value, most) in
            [("aa", render.aa, Render::MAX_AA), ("max_steps", render.max_steps, Render::MAX_STEPS)]
        {
            require((1..=most).contains(&value), &format!("render.{field}"), &format!("from 1 to {most}"));
        }
        require(render.background.is_none_or(colour), "render.background", "from 0 to 1 in each component");
        for (id, material) in &self.materials {
            let field = |name: &str| format!("materials.{id}.{name}");
            require(*id != 0, "materials.0", "left out: ids run from 1 to 65535");
            require(colour(material.color), &field("color"), "from 0 to 1 in each component");
            require(fraction(material.roughness), &field("roughness"), "from 0 to 1");
            require(fraction(material.metal), &field("metal"), "from 0 to 1");
            require(not_negative(material.emission), &field("emission"), "a finite number, 0 or more");
        }
        for (name, parameter) in &self.parameters {
            let numbers = [parameter.min, parameter.value, parameter.max];
            let holds = numbers.iter().all(|number| number.is_finite()) && numbers.is_sorted();
            require(holds, &format!("parameters.{name}"), "finite, with `value` from `min` to `max`");
        }
        check_frames(None, &self.frames, problems);
    }
}

fn check_frames(group: Option<&Name>, frames: &Frames, problems: &mut Problems) {
    for (title, frame) in frames {
        if !(frame.at.is_finite() && frame.size.is_finite() && frame.size.min_element() > 0.0) {
            let problem = Problem::new(format!("the frame {title:?} needs a finite `at` and a `size` above 0"));
            problems.add(|| problem.in_group(group).at_field(&format!("frames.{title}")));
        }
    }
}

/// Whether every shape has an input of this name, so that a group cannot add one.
pub(crate) fn is_reserved(input: &str) -> bool {
    Input::surface().iter().any(|taken| taken.name == input)
}

fn check_group(name: &Name, group: &Group, problems: &mut Problems) {
    for (input_name, input) in &group.inputs {
        let verdict = match &input.value {
            _ if is_reserved(input_name) => {
                Err(format!("an input cannot be named {input_name:?}, which every shape has already"))
            }
            Some(value) => check_value(&input.as_input(input_name), value),
            None => Ok(()),
        };
        if let Err(message) = verdict {
            problems.add(|| Problem::new(message).in_group(Some(name)).at_field(input_name));
        }
    }
    check_frames(Some(name), &group.frames, problems);
}

pub(crate) fn check_value(input: &Input, value: &Value) -> Result<(), String> {
    use InputType as In;
    let is_finite = match value {
        Value::Rows(rows) => rows.iter().flatten().all(|number| number.is_finite()),
        _ => value.components().is_none_or(Vec3::is_finite),
    };
    let wanted = match (input.ty, value) {
        _ if !is_finite => "finite".into(),
        (_, Value::Vector(point)) if input.is_2d && point.z != 0.0 => {
            "two numbers, as in (1, 2), since a 2D shape has no Z. Extrude it, and move that".into()
        }
        (In::Number | In::Vector, Value::Number(_) | Value::Vector(_))
            if let Some(number) = value.components().and_then(|value| input.out_of_range(value)) =>
        {
            format!("{}, and {number} is not", input.range_label().unwrap_or_default())
        }
        (In::Number | In::Turn, Value::Number(_))
        | (In::Vector | In::Components | In::Rotation | In::Color, Value::Number(_) | Value::Vector(_))
        | (In::Flag, Value::Flag(_))
        | (In::Text, Value::Text(_)) => return Ok(()),
        (In::Material, Value::Number(id)) if f32::from(*id as u16) == *id => return Ok(()),
        (In::Rows(width), Value::Rows(rows)) if rows.iter().all(|row| row.len() == width) => return Ok(()),
        (In::Number | In::Turn, _) => "a number".into(),
        _ if input.is_2d => "two numbers, as in (1, 2)".into(),
        (In::Vector | In::Components | In::Rotation | In::Color, _) => "a number, or three as in (1, 2, 3)".into(),
        (In::Flag, _) => "true or false".into(),
        (In::Text, _) => "text in quotes".into(),
        (In::Material, _) => "a whole number from 0 to 65535".into(),
        (In::Rows(width), _) => format!("a list of tuples of {width} numbers"),
        (In::Shape | In::Flat | In::Solid, _) => "given under `wires`, since it is a shape".into(),
    };
    Err(format!("`{}` must be {wanted}", input.name))
}
