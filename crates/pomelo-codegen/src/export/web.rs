//! The targets that run in WebGL 2. Each has a host file in `hosts/`, whose `$NAMES` are filled in.

use glam::Vec3;
use pomelo_nodes::wgsl;
use pomelo_scene::{Parameter, Problem};

use super::draft::{Draft, SHADING, described, item};
use crate::names::Names;
use crate::translate::Language;
use crate::{Style, literal};

/// `text` with each `$NAME` replaced once, so that nothing that is put in is read again.
fn filled(text: &str, values: &[(&str, String)]) -> String {
    let fill = |(place, piece): (usize, &str)| {
        let known = values.iter().find_map(|(name, value)| Some(value.clone() + piece.strip_prefix(name)?));
        if place == 0 { piece.into() } else { known.unwrap_or_else(|| format!("${piece}")) }
    };
    text.split('$').enumerate().map(fill).collect()
}

/// A JavaScript string that stays one inside a page.
fn quoted(text: &str) -> String {
    let is_plain = |unit: &u8| unit.is_ascii_alphanumeric() || b" _-.,:()".contains(unit);
    let escaped = |unit: u16| match u8::try_from(unit).ok().filter(is_plain) {
        Some(plain) => char::from(plain).to_string(),
        None => format!("\\u{unit:04x}"),
    };
    format!("\"{}\"", text.encode_utf16().map(escaped).collect::<String>())
}

/// The inside of a JavaScript template literal that stays one inside a page.
fn templated(code: &str) -> String {
    let escapes = [("\\", "\\\\"), ("`", "\\`"), ("${", "\\${"), ("</", "<\\/"), ("<!", "<\\!")];
    escapes.into_iter().fold(code.into(), |code: String, (plain, escaped)| code.replace(plain, escaped))
}

fn array(vector: Vec3) -> String {
    format!("[{}]", vector.to_array().map(literal::number).join(", "))
}

/// The shading, for a picture of this size, and with these of the camera's settings made variables.
fn aim(draft: &mut Draft, root: &str, resolution: &str, moving: &[&str]) {
    draft.edit_shading(&[root], |text| {
        let variable = |word: &str| moving.contains(&word).then(|| format!("camera_{}", word.to_lowercase()));
        wgsl::replace_words(&text.replace("frame.resolution", resolution).replace(".xy.y", ".y"), variable)
    });
}

fn glsl(draft: &Draft, roots: &[&str], given: &[&str]) -> Result<String, Problem> {
    let mut items = draft.translated(&draft.arranged(roots), Language::Glsl, "")?;
    items.retain(|item| !given.contains(&item.name.as_str()));
    Ok(wgsl::join(&items))
}

/// The direction that an orbit turns about.
fn pole(draft: &Draft) -> Vec3 {
    draft.setup.view.up.normalize_or(Vec3::Y)
}

pub fn shadertoy(mut draft: Draft) -> Result<String, Problem> {
    let parameters = draft.parameters(Names::claim_constant);
    let constant = |(name, parameter): &(String, &Parameter)| {
        let (value, Parameter { min, max, .. }) = (literal::number(parameter.value), parameter);
        item(name, format!("// Try from {min} to {max}.\nconst {name} = {value};"))
    };
    draft.lead_with(parameters.iter().map(constant).collect());
    draft.lead_with(wgsl::items("var<uniform> iResolution: vec3f; var<uniform> iTime: f32;"));
    draft.write_scene("iTime", &parameters.into_iter().map(|(name, _)| name).collect::<Vec<_>>(), "");
    aim(&mut draft, "pixel_color", "iResolution.xy", &["EYE", "UP"]);
    let pole = literal::value(pole(&draft).extend(0.0), 3);
    draft.library.add(wgsl::items(&filled(include_str!("hosts/orbit.wgsl"), &[("POLE", pole)])));
    let code = glsl(&draft, &[&["orbit"], &SHADING[..]].concat(), &["iResolution", "iTime"])?;
    let heading = draft.heading("Made with Pomelo. Drag to orbit.");
    Ok(format!("{heading}\n{code}\n{}", include_str!("hosts/shadertoy.glsl")))
}

/// Makes time, the parameters and `others` uniforms, and writes the scene. Gives the parameters, as JavaScript.
fn with_uniforms(draft: &mut Draft, others: &str) -> String {
    let parameters = draft.parameters(Names::claim);
    let uniform = |(name, parameter): &(String, &Parameter)| {
        item(name, format!("// {}\nvar<uniform> {name}: f32;", described(parameter)))
    };
    draft.lead_with(parameters.iter().map(uniform).collect());
    draft.lead_with(wgsl::items(&format!("var<uniform> time: f32; {others}").replace("; ", ";\n")));
    draft.write_scene("time", &parameters.iter().map(|(name, _)| name.clone()).collect::<Vec<_>>(), "");
    let entry = |(name, (uniform, parameter)): (&pomelo_scene::Name, (String, &Parameter))| {
        let [value, min, max] = [parameter.value, parameter.min, parameter.max].map(literal::number);
        format!("\n  {{ name: {}, uniform: \"{uniform}\", value: {value}, min: {min}, max: {max} }},", quoted(name))
    };
    let entries: String = draft.program.scene.parameters.keys().zip(parameters).map(entry).collect();
    if entries.is_empty() { "[]".into() } else { format!("[{entries}\n]") }
}

pub fn html(mut draft: Draft) -> Result<String, Problem> {
    let uniforms = "var<uniform> resolution: vec2f; var<uniform> camera_eye: vec3f; var<uniform> camera_target: vec3f; \
                    var<uniform> camera_up: vec3f;";
    let parameters = with_uniforms(&mut draft, uniforms);
    aim(&mut draft, "pixel_color", "resolution", &["EYE", "TARGET", "UP"]);
    let code = draft.heading("Made with Pomelo.") + "\n" + &glsl(&draft, &SHADING, &[])?;
    let view = draft.setup.view;
    let target = if view.target == view.eye { view.eye + view.axes().z_axis } else { view.target };
    let values = [
        ("PARAMETERS", parameters),
        ("SHADER", templated(&code)),
        ("ANIMATED", draft.program.is_animated().to_string()),
        ("EYE", array(view.eye)),
        ("TARGET", array(target)),
        ("UP", array(view.axes().y_axis)),
        ("POLE", array(pole(&draft))),
        ("LENS", literal::number(view.half_height())),
    ];
    Ok(filled(include_str!("hosts/page.html"), &values))
}

pub fn three(mut draft: Draft) -> Result<String, Problem> {
    let uniforms = "var<uniform> camera_eye: vec3f; var<uniform> view_from_clip: mat4x4f; \
                    var<uniform> local_from_view: mat4x4f; var<uniform> clip_from_local: mat4x4f; \
                    var<uniform> slid: f32; var<uniform> is_linear: bool;";
    let parameters = with_uniforms(&mut draft, uniforms);
    draft.library.add(Style::Studio.library().get("linear_light").cloned());
    draft.library.add(wgsl::items(include_str!("hosts/three.wgsl")));
    aim(&mut draft, "traced", "", &["EYE"]);
    let (view, bounds) = (draft.setup.view, draft.frame.extent.detail);
    let values = [
        ("HEADING", draft.heading("A three.js object made with Pomelo.")),
        ("PARAMETERS", parameters),
        ("SHADER", templated(&glsl(&draft, &["trace", "shade", "traced"], &[])?)),
        ("EYE", array(view.eye)),
        ("TARGET", array(view.target)),
        ("UP", array(view.axes().y_axis)),
        ("FOV", literal::number(view.fov)),
        ("ORTHOGRAPHIC", view.orthographic.to_string()),
        ("LOW", array(bounds.low)),
        ("HIGH", array(bounds.high)),
    ];
    Ok(filled(include_str!("hosts/three.js"), &values))
}
