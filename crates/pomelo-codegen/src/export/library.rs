//! The scene as a few functions, for a renderer of one's own.

use std::fmt::Write;

use pomelo_nodes::wgsl;
use pomelo_scene::Problem;

use super::Prefix;
use super::draft::{Draft, described};
use crate::literal;
use crate::names::Names;
use crate::translate::Language;

/// Each function's name while it is drafted, and its name after the prefix.
const PUBLIC: [(&str, &str); 4] =
    [("distance_at", "distance"), ("safe_step", "step"), ("map", "material"), ("material_at", "surface")];

/// With no language, it stays WGSL.
pub fn write(mut draft: Draft, language: Option<Language>, prefix: &Prefix) -> Result<String, Problem> {
    let parameters = draft.parameters(Names::claim);
    let names: Vec<_> = parameters.iter().map(|(name, _)| name.clone()).collect();
    let all = || ["time"].into_iter().chain(names.iter().map(String::as_str));
    let declared: String = all().map(|name| format!(", {name}: f32")).collect();
    let passed: String = all().map(|name| format!(", {name}")).collect();
    draft.write_scene("time", &names, &declared);
    let functions = include_str!("hosts/library.wgsl").replace("p: vec3f", &format!("p: vec3f{declared}"));
    draft.library.add(wgsl::items(&functions.replace("scene(p", &format!("scene(p{passed}"))));
    let mut items = prefix.apply(&draft.arranged(&PUBLIC.map(|(drafted, _)| drafted)), &PUBLIC);
    if let Some(language) = language {
        items = draft.translated(&items, language, &format!("{prefix}_"))?;
    }

    let mut text = draft.heading("A distance field made with Pomelo.");
    let [distance, step, material, surface] = PUBLIC.map(|(_, name)| prefix.on(name, "fn"));
    _ = writeln!(text, "//\n// Call {distance}, {step}, {material} or {surface} with (p{passed}).");
    _ = writeln!(text, "// Space is right-handed with Y up, and time is in seconds.");
    for (name, parameter) in &parameters {
        _ = writeln!(text, "//   {name}: {}", described(parameter));
    }
    let bounds = draft.frame.extent.bounds;
    if !bounds.is_endless() && !bounds.is_empty() {
        let [low, high] = [bounds.low, bounds.high].map(|corner| corner.to_array().map(literal::number).join(", "));
        _ = writeln!(text, "// The surface stays inside the box from ({low}) to ({high}).");
    }
    Ok(format!("{text}\n{}", wgsl::join(&items)))
}
