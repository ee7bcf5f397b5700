//! From an older version of the format to the present one.

use std::sync::Arc;

use pomelo_nodes::{InputType, Value};

use crate::{Graph, Name, Node, Scene, Wire, fresh_name};

/// Version 1 took any number for any input, and gave the points of 2D shapes a Z that did nothing.
pub fn from_version_1(scene: &mut Scene) {
    let groups: Vec<_> = scene.groups.keys().cloned().map(Some).collect();
    for group in [None].into_iter().chain(groups) {
        let Some(mut graph) = scene.graph(group.as_ref()).cloned() else { continue };
        for (name, node) in &graph.clone() {
            let Ok(kind) = scene.kind_of(node) else { continue };
            for input in kind.inputs.iter().filter(|input| matches!(input.ty, InputType::Number | InputType::Vector)) {
                match node.values.get(input.name.as_str()) {
                    Some(&Value::Vector(point)) if input.is_2d && point.z != 0.0 => {
                        Arc::make_mut(&mut graph[name])
                            .values
                            .insert(input.name.as_str().into(), Value::Vector(point.with_z(0.0)));
                    }
                    Some(Value::Vector(_)) if input.ty == InputType::Number => {}
                    Some(value)
                        if value
                            .components()
                            .is_some_and(|value| value.is_finite() && input.out_of_range(value).is_some()) =>
                    {
                        wire_instead(&mut graph, name, &input.name);
                    }
                    _ => {}
                }
            }
        }
        match group.and_then(|name| scene.groups.get_mut(&name)) {
            Some(group) => group.nodes = graph,
            None => scene.nodes = graph,
        }
    }
}

/// A wire may still carry what can no longer be typed, so the shape stays as it was. Under a wire, the value did nothing.
fn wire_instead(graph: &mut Graph, name: &Name, input: &str) {
    let source = fresh_name(input, |taken| graph.contains_key(taken));
    let node = Arc::make_mut(&mut graph[name]);
    if let Some(value) = node.values.remove(input).filter(|_| !node.wires.contains_key(input)) {
        node.wires.insert(input.into(), vec![Wire::from_node(source.clone())]);
        graph.insert(source, Node::new("add").with_value("a", value).into());
    }
}
