//! The whole document.

use std::collections::BTreeMap;

use crate::{Camera, Frames, Graph, Group, Light, Material, Name, Render};

/// The newest version of the scene format.
pub const VERSION: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parameter {
    pub value: f32,
    pub min: f32,
    pub max: f32,
}

impl Parameter {
    /// A parameter with a range that leaves room around `value`.
    pub fn around(value: f32) -> Self {
        let reach = if value == 0.0 { 1.0 } else { (value * 2.0).clamp(f32::MIN, f32::MAX) };
        Self { value, min: reach.min(0.0), max: reach.max(0.0) }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    /// The comment lines at the top of the file, without their `//`.
    pub comment: String,
    /// The node that is drawn.
    pub output: Option<Name>,
    /// Millimetres per unit.
    pub unit_mm: f32,
    pub camera: Camera,
    pub light: Light,
    pub render: Render,
    pub materials: BTreeMap<u16, Material>,
    pub parameters: BTreeMap<Name, Parameter>,
    pub groups: BTreeMap<Name, Group>,
    pub nodes: Graph,
    pub frames: Frames,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            comment: String::new(),
            output: None,
            unit_mm: 1.0,
            camera: Camera::default(),
            light: Light::default(),
            render: Render::default(),
            materials: BTreeMap::new(),
            parameters: BTreeMap::new(),
            groups: BTreeMap::new(),
            nodes: Graph::new(),
            frames: Frames::new(),
        }
    }
}

impl Scene {
    /// The nodes of a group, or with `None` those at the top.
    pub fn graph(&self, group: Option<&Name>) -> Option<&Graph> {
        group.map_or(Some(&self.nodes), |name| Some(&self.groups.get(name)?.nodes))
    }

    pub fn frames_in(&self, group: Option<&Name>) -> Option<&Frames> {
        group.map_or(Some(&self.frames), |name| Some(&self.groups.get(name)?.frames))
    }

    /// With those in groups.
    pub fn node_count(&self) -> usize {
        self.graphs().map(|(_, graph)| graph.len()).sum()
    }

    /// The top graph, then each group's.
    pub fn graphs(&self) -> impl Iterator<Item = (Option<&Name>, &Graph)> {
        [(None, &self.nodes)].into_iter().chain(self.groups.iter().map(|(name, group)| (Some(name), &group.nodes)))
    }
}
