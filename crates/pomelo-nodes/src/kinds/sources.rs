//! Nodes that bring a value in from outside the graph.

use crate::{Category, Input, Kind, Role, Source, Type};

pub fn kinds() -> Vec<Kind> {
    let position = "The point being evaluated, in the space of the shape that uses it, before that shape's own \
                    center and rotation.";
    let copy_index = "Which copy this is, in the nearest repeat around the shape that uses it. 0 outside any.";
    let input = Kind::source("input", Source::GroupInput, None, "Inside a group, one of the group's inputs.");
    vec![
        Kind::source("time", Source::Time, Some(Type::Number), "Seconds since the start.").also(&["clock", "animate"]),
        Kind::source("position", Source::Position, Some(Type::Vector), position).also(&["point", "coordinates"]),
        Kind::source("copy_index", Source::CopyIndex, Some(Type::Number), copy_index).also(&["instance", "id"]),
        Kind::source("parameter", Source::Parameter, Some(Type::Number), "One of the scene's named parameters.")
            .also(&["slider", "uniform"])
            .with(Input::text("name", "", "Which parameter.")),
        Kind { category: Category::Group, ..input }.with(Input::text("name", "", "Which input.")),
        Kind::new("group", Category::Group, Role::Group, "One use of a group. It has the group's inputs and outputs."),
    ]
}
