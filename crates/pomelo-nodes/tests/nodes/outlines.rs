//! Text and SVG that cannot be used get a message, quickly.

use pomelo_nodes::{Table, Typed, Value, find};

fn table(kind: &str, text: &str) -> Result<Table, String> {
    let (kind, text) = (find(kind).unwrap(), Value::Text(text.into()));
    let values: Vec<_> = (kind.inputs.iter())
        .map(|input| if matches!(input.default, Some(Value::Text(_))) { Some(&text) } else { input.default.as_ref() })
        .collect();
    kind.table.unwrap()(&Typed { kind, values: &values })
}

fn svg(body: &str) -> Result<Table, String> {
    table("svg", &format!(r#"<svg xmlns="http://www.w3.org/2000/svg">{body}</svg>"#))
}

#[track_caller]
fn assert_refused(result: Result<Table, String>, because: &str) {
    assert!(result.as_ref().is_err_and(|message| message.contains(because)), "{:?}", result.map(|rows| rows.len()));
}

#[test]
fn text_names_a_letter_that_the_font_lacks() {
    assert!(table("text", "Žluťoučký Ωμέγα Привет\r\n№ 1").is_ok_and(|rows| rows.len() > 100));
    assert_refused(table("text", "a柚"), "'柚'");
    assert_refused(table("text", &"O".repeat(2000)), "segments");
    assert!(table("text", " \n").unwrap().is_empty());
}

#[test]
fn lines_of_text_are_centred_and_kerned() {
    let around = |text| table("text", text).unwrap()[0];
    assert!(around("H").abs_diff_eq(glam::vec4(-0.41, -0.5, 0.41, 0.5), 0.005), "{}", around("H"));
    assert!(around("H\nH").abs_diff_eq(glam::vec4(-0.41, -1.3, 0.41, 1.3), 0.005));
    assert!(around("AVAV").z < around("AAVV").z - 0.02);
}

#[test]
fn an_svg_is_fitted_with_its_strokes_and_transforms() {
    let line = svg(r#"<g transform="rotate(90)"><path d="M0 0H40" stroke="red" stroke-width="10"/></g>"#).unwrap();
    assert!(line[0].abs_diff_eq(glam::vec4(-0.125, -0.5, 0.125, 0.5), 1e-4), "{}", line[0]);
}

#[test]
fn an_svg_that_cannot_be_outlined_says_why() {
    assert_refused(table("svg", "<svg"), "cannot read");
    assert_refused(svg(""), "paints nothing");
    assert_refused(svg("<text>Hi</text>"), "Convert it to paths");
    assert_refused(svg(r#"<image href="logo.svg" width="1" height="1"/>"#), "<image>");
    assert_refused(svg(&format!("{}{}", "<g>".repeat(100_000), "</g>".repeat(100_000))), "cannot read");
    assert_refused(svg(&" ".repeat(2 << 20)), "larger than");
    assert_refused(svg(&r#"<circle r="9"/>"#.repeat(2000)), "segments");
    let scribble: String = (0..19_000).map(|i| format!("{} {} ", i * 7919 % 1009, i * i % 1013)).collect();
    assert_refused(svg(&format!(r#"<polygon points="{scribble}"/>"#)), "crossings");
}
