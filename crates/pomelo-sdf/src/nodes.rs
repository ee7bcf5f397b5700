//! `pomelo nodes`

use pomelo_nodes::{Input, Kind, Value, catalogue};
use serde_json::json;

use crate::streams::print;

/// List the kinds of node
#[derive(clap::Args)]
pub struct Nodes {
    /// Print an array of objects, with each kind's inputs and outputs
    #[arg(long)]
    json: bool,
}

/// The shortest decimal for the `f32`, where widening would give 0.20000000298.
fn number(value: f32) -> serde_json::Value {
    json!(value.to_string().parse::<f64>().ok())
}

fn input(input: &Input) -> serde_json::Value {
    let tuple = |numbers: &[f32]| numbers.iter().copied().map(number).collect::<serde_json::Value>();
    let default = input.default.as_ref().map(|value| match value {
        Value::Number(value) => number(*value),
        Value::Vector(vector) => tuple(&vector.to_array()[..if input.is_2d { 2 } else { 3 }]),
        Value::Flag(on) => json!(on),
        Value::Text(text) => json!(**text),
        Value::Rows(rows) => rows.iter().map(|row| tuple(row)).collect(),
    });
    let [min, max] =
        [input.range.0, input.range.1].map(|end| input.range_label().and(end.is_finite().then(|| number(end))));
    json!({
        "name": input.name, "type": input.type_label(), "default": default, "min": min, "max": max,
        "many": input.many, "help": input.help,
    })
}

fn described(kind: &Kind) -> serde_json::Value {
    json!({
        "kind": kind.name,
        "category": kind.category.label(),
        "help": kind.help,
        "inputs": kind.inputs.iter().map(input).collect::<Vec<_>>(),
        "outputs": kind.outputs.iter().map(|output| &output.name).collect::<Vec<_>>(),
    })
}

impl Nodes {
    pub fn run(self) -> anyhow::Result<()> {
        if self.json {
            let all: serde_json::Value = catalogue().iter().map(|kind| described(kind)).collect();
            return print(&format!("{all:#}\n"));
        }
        let mut text = String::new();
        for category in catalogue().chunk_by(|a, b| a.category == b.category) {
            text += &format!("{}\n", category[0].category.label());
            text.extend(category.iter().map(|kind| format!("  {:20}{}\n", kind.name, kind.help)));
        }
        print(&text)
    }
}
