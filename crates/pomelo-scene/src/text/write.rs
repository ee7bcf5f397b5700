//! From a scene to text. The same scene always gives the same bytes.

use std::collections::BTreeMap;

use pomelo_nodes::Value;

use super::comments;
use super::literal::{Literal, takes_2d_point};
use crate::{Frames, Graph, Group, Name, Node, Scene, VERSION};

/// The fields of one struct, on one line.
#[derive(Default)]
struct Fields(Vec<String>);

impl Fields {
    fn text(mut self, name: &str, text: Option<String>) -> Self {
        self.0.extend(text.map(|text| format!("{name}: {text}")));
        self
    }

    fn maybe(self, name: &str, value: Option<&impl Literal>) -> Self {
        self.text(name, value.map(Literal::text))
    }

    fn with(self, name: &str, value: &impl Literal) -> Self {
        self.maybe(name, Some(value))
    }

    fn map<V>(self, name: &str, map: &BTreeMap<Name, V>, text: impl Fn(&Name, &V) -> String) -> Self {
        let entries: Vec<_> = map.iter().map(|(key, value)| format!("{}: {}", key.text(), text(key, value))).collect();
        self.text(name, (!map.is_empty()).then(|| format!("{{{}}}", entries.join(", "))))
    }
}

#[derive(Default)]
struct Page {
    text: String,
    depth: usize,
}

impl Page {
    fn line(&mut self, line: &str) {
        self.text.extend(std::iter::repeat_n("    ", self.depth).chain([line, "\n"]));
    }

    fn comment(&mut self, comment: &str) {
        comments::lines(comment).for_each(|line| self.line(&line));
    }

    fn entry(&mut self, key: &str, fields: Fields) {
        self.line(&format!("{key}: ({}),", fields.0.join(", ")));
    }

    fn block(&mut self, open: &str, close: &str, body: impl FnOnce(&mut Self)) {
        self.line(open);
        self.depth += 1;
        body(self);
        self.depth -= 1;
        self.line(close);
    }

    /// A map with a line for each entry. An empty one is left out.
    fn map<'a, K: Literal + 'a, V>(
        &mut self,
        name: &str,
        entries: impl IntoIterator<Item = (&'a K, V)>,
        mut write: impl FnMut(&mut Self, &str, V),
    ) {
        let mut entries = entries.into_iter().peekable();
        if entries.peek().is_some() {
            self.block(&format!("{name}: {{"), "},", |page| {
                entries.for_each(|(key, value)| write(page, &key.text(), value))
            });
        }
    }

    fn graph(&mut self, scene: &Scene, nodes: &Graph, frames: &Frames) {
        self.map("nodes", nodes, |page, name, node| {
            page.comment(&node.comment);
            page.entry(name, node_fields(scene, node));
        });
        self.map("frames", frames, |page, title, frame| {
            page.entry(title, Fields::default().with("at", &frame.at).with("size", &frame.size));
        });
    }

    fn group(&mut self, scene: &Scene, name: &str, group: &Group) {
        self.block(&format!("{name}: ("), "),", |page| {
            page.map("inputs", &group.inputs, |page, name, input| {
                page.entry(name, Fields::default().with("type", &input.ty).maybe("value", input.value.as_ref()));
            });
            page.map("outputs", &group.outputs, |page, name, wire| page.line(&format!("{name}: {},", wire.text())));
            page.graph(scene, &group.nodes, &group.frames);
        });
    }

    fn settings(&mut self, scene: &Scene) {
        let Scene { camera, light, render, .. } = scene;
        let fields = Fields::default().maybe("eye", camera.eye.as_ref()).maybe("target", camera.target.as_ref());
        let fields = fields.with("fov", &camera.fov).with("up", &camera.up);
        self.entry("camera", fields.maybe("orthographic", camera.orthographic.then_some(&true)));

        let fields = Fields::default().maybe("position", light.position.as_ref()).with("ambient", &light.ambient);
        let fields = fields.with("shadow_sharpness", &light.shadow_sharpness);
        let fields = fields.maybe("shadow_start", light.shadow_start.as_ref());
        self.entry("light", fields.maybe("shadow_reach", light.shadow_reach.as_ref()));

        let fields =
            Fields::default().with("look", &render.look).with("shadows", &render.shadows).with("aa", &render.aa);
        self.entry(
            "render",
            fields.with("max_steps", &render.max_steps).maybe("background", render.background.as_ref()),
        );

        self.map("materials", &scene.materials, |page, id, material| {
            let fields = Fields::default().with("name", &material.name).with("color", &material.color);
            let fields = fields.with("roughness", &material.roughness).with("metal", &material.metal);
            page.entry(id, fields.with("emission", &material.emission));
        });
        self.map("parameters", &scene.parameters, |page, name, parameter| {
            let fields = Fields::default().with("value", &parameter.value);
            page.entry(name, fields.with("min", &parameter.min).with("max", &parameter.max));
        });
    }
}

fn node_fields(scene: &Scene, node: &Node) -> Fields {
    let takes_many = |input: &str| {
        node.group.is_none() && scene.kind_of(node).is_ok_and(|kind| kind.input(input).is_some_and(|input| input.many))
    };
    Fields::default()
        .with("kind", &node.kind)
        .maybe("group", node.group.as_ref())
        .map("values", &node.values, |input, value| match value {
            Value::Vector(point) if point.z == 0.0 && takes_2d_point(&node.kind, input) => point.truncate().text(),
            _ => value.text(),
        })
        .map("wires", &node.wires, |input, wires| match wires.as_slice() {
            [wire] if !takes_many(input) => wire.text(),
            _ => wires.text(),
        })
        .maybe("muted", node.muted.then_some(&true))
        .maybe("at", node.at.as_ref())
}

impl Scene {
    pub fn to_ron(&self) -> String {
        let mut page = Page::default();
        page.comment(&self.comment);
        page.block("Scene(", ")", |page| {
            page.line(&format!("version: {VERSION},"));
            if let Some(output) = &self.output {
                page.line(&format!("output: {},", output.text()));
            }
            if self.unit_mm != 1.0 {
                page.line(&format!("unit_mm: {},", self.unit_mm.text()));
            }
            page.settings(self);
            page.map("groups", &self.groups, |page, name, group| page.group(self, name, group));
            page.graph(self, &self.nodes, &self.frames);
        });
        page.text
    }
}
