//! Text and SVG that cannot be used get a message, quickly.

use glam::{Vec2, Vec4, Vec4Swizzles};
use pomelo_nodes::{Table, Typed, Value, find};

pub fn table(kind: &str, text: &str) -> Result<Table, String> {
    let (kind, text) = (find(kind).unwrap(), Value::Text(text.into()));
    let values: Vec<_> = (kind.inputs.iter())
        .map(|input| if matches!(input.default, Some(Value::Text(_))) { Some(&text) } else { input.default.as_ref() })
        .collect();
    kind.table.unwrap()(&Typed { kind, values: &values })
}

/// Those of a table, in which each run of five takes three rows after the tree of boxes.
pub fn segments(table: &[Vec4]) -> impl Iterator<Item = [Vec2; 2]> {
    table[(2 * (table.len() + 1) / 5).saturating_sub(1)..].chunks(3).flat_map(|rows| {
        let points = [rows[0].xy(), rows[0].zw(), rows[1].xy(), rows[1].zw(), rows[2].xy(), rows[2].zw()];
        (0..5).map(move |index| [points[index], points[index + 1]])
    })
}

pub fn svg(body: &str) -> Result<Table, String> {
    table("svg", &format!(r#"<svg xmlns="http://www.w3.org/2000/svg">{body}</svg>"#))
}

#[track_caller]
pub fn assert_refused(result: Result<Table, String>, because: &str) {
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
    assert_refused(svg(&format!("{}{}", "<g>".repeat(100_000), "</g>".repeat(100_000))), "64 deep");
    assert_refused(svg(&" ".repeat(2 << 20)), "larger than");
    assert_refused(svg(&r#"<circle r="9"/>"#.repeat(2000)), "segments");
    let scribble: String = (0..19_000).map(|i| format!("{} {} ", i * 7919 % 1009, i * i % 1013)).collect();
    assert_refused(svg(&format!(r#"<polygon points="{scribble}"/>"#)), "crossings");
}

/// Forty levels, each of which names the one before as "#last".
fn levels(level: &str) -> String {
    (1..=40).map(|i| level.replace("own", &format!("n{i}")).replace("last", &format!("n{}", i - 1))).collect()
}

const SQUARE: &str = r#"<rect width="9" height="9"/>"#;

#[test]
fn an_svg_that_multiplies_is_refused() {
    let entity =
        |value: &str, body: &str| table("svg", &format!(r#"<!DOCTYPE svg [<!ENTITY e "{value}">]><svg>{body}</svg>"#));
    assert_eq!(entity("9", r#"<rect width="&e;" height="&e;"/>"#), svg(SQUARE));
    assert_refused(entity(&"x".repeat(100_000), &"&e;".repeat(100_000)), "written out");
    assert_refused(entity(&"{".repeat(1000), &format!("<style>{}</style>", "&e;".repeat(20_000))), "written out");
    assert_refused(entity("&e;&e;", "&e;"), "plain text");
    let uses = levels(r##"<g id="own"><use href="#last"/><use href="#last"/></g>"##);
    assert_refused(svg(&uses), "written out");
    assert_refused(svg(r##"<g id="a"><use href="#a"/></g>"##), "in a loop");
    let marker = format!(r#"<marker id="m">{}</marker>"#, SQUARE.repeat(5000));
    assert_refused(
        svg(&format!(r#"{marker}<path marker-mid="url(#m)" d="M0 0{}"/>"#, "h1".repeat(5000))),
        "written out",
    );
    let nest = format!("{}{SQUARE}{}", "<g>".repeat(50), "</g>".repeat(50));
    assert_refused(svg(&format!("<style>x {} {{ fill: red }}</style>{nest}", "g ".repeat(25))), "written out");
    assert_refused(
        svg(&format!("<style>{}a {{{}}}</style>", "a,".repeat(50_000), "b:c;".repeat(50_000))),
        "written out",
    );
    assert_refused(svg(r#"<path d="M0 0A1e300 1e300 0 1 1 1 1"/>"#), "1e300");
    assert_refused(svg(r#"<circle r="3e38"/>"#), "3e38");
}

#[test]
fn paints_and_effects_take_no_work_however_they_multiply() {
    for (element, property) in [("pattern", "fill"), ("clipPath", "clip-path"), ("mask", "mask"), ("filter", "filter")]
    {
        let user = format!(r#"<rect width="9" height="9" {property}="url(#last)"/>"#);
        let units = r#"clipPathUnits="objectBoundingBox" width="1" height="1""#;
        let all = levels(&format!(r#"<{element} id="own" {units}>{user}{user}</{element}>"#));
        assert_eq!(svg(&(all + &user.replace("last", "n40"))), svg(SQUARE), "{element}");
    }
}

#[test]
fn markers_are_outlined_but_get_no_markers_themselves() {
    let line = r#"<path d="M0 0h1h1h1" stroke="red" marker-mid="url(#last)"/>"#;
    let marked = |markers: &str| svg(&(levels(markers) + &line.replace("last", "n40"))).unwrap();
    let nested = marked(&format!(r#"<marker id="own">{line}</marker>"#));
    assert_eq!(nested, marked(&format!(r#"<marker id="own">{}</marker>"#, line.replace("marker-mid", "class"))));
    assert_ne!(nested, marked(""));
}

#[test]
fn lengths_cannot_be_made_vast_through_their_units() {
    assert_refused(svg(r#"<g font-size="1e30"><circle r="1em"/></g>"#), "in px");
    assert_refused(svg(r#"<svg viewBox="0 0 1e30 1e30"><circle r="50%"/></svg>"#), "1e30");
    assert_refused(svg(r#"<svg width="1e8%"><svg width="1e8%"><circle r="50%"/></svg></svg>"#), "the limit is 1e9");
}

#[test]
fn segments_that_coincide_or_nearly_do_are_not_cut_without_end() {
    for transform in ["rotate(30) scale(2 1e-7)", "rotate(3) scale(1 7777777777777777777771)"] {
        let squashed = svg(&format!(
            r#"{SQUARE}<g transform="{transform}" stroke="red" stroke-width="2" stroke-linejoin="round">
            <circle cx="20" r="12"/><ellipse rx="3" ry="2"/><rect width="9" height="5" rx="1"/></g>"#
        ));
        assert!(squashed.unwrap().len() < 5000, "{transform}");
    }
    let nested: String = (0..5000).map(|i| format!("M{i} 0H{}L5000 {}Z", 10_000 - i, 5000 - i)).collect();
    assert_refused(svg(&format!(r#"<path d="{nested}"/>"#)), "crossings");
}

#[test]
fn a_stroke_is_cut_no_finer_than_its_size_needs() {
    let ring = |transform: &str, width: f32| {
        svg(&format!(r#"<circle cx="20" r="9" stroke="red" stroke-width="{width}" transform="{transform}"/>"#))
    };
    ring("scale(1)", 1e12).unwrap();
    // Too thin for its length to have an area.
    assert!(!ring("rotate(30) scale(1 7e21)", 2.0).is_err_and(|message| message.contains("segments")));
    for transform in ["scale(1e3 1)", "rotate(30) scale(1e3 1)", "rotate(30) scale(1e20)"] {
        assert!(ring(transform, 2.0).unwrap().len() < 1000, "{transform}");
    }
    assert_refused(ring("rotate(30) scale(2 0)", 2.0), "paints nothing");
}

#[test]
fn a_dashed_stroke_is_its_dashes() {
    let stroked = |rest: &str| svg(&format!(r#"<path fill="none" stroke="red" stroke-width="2" {rest}/>"#));
    let dashes = stroked(r#"d="M0 0H2M4 0H8M10 0H14M16 0H20""#).unwrap();
    for dashed in [
        r#"d="M0 0H20" stroke-dasharray="4 2" stroke-dashoffset="2""#,
        r#"d="M0 0H20" pathLength="10" style="stroke-dasharray: 2, 1; stroke-dashoffset: 1""#,
    ] {
        let found = stroked(dashed).unwrap();
        assert!(found.len() == dashes.len() && found.iter().zip(&*dashes).all(|(a, b)| a.abs_diff_eq(*b, 1e-5)));
    }
    assert_eq!(stroked(r#"d="M0 0H20" stroke-dasharray="0""#), stroked(r#"d="M0 0H20""#));
    assert_refused(stroked(r#"d="M0 0H20" stroke-dasharray="0 5""#), "paints nothing");
    assert!(stroked(r#"d="M0 0H20" stroke-dasharray="0 5" stroke-linecap="round""#).is_ok());
}

#[test]
fn dashes_that_multiply_are_refused_before_they_are_cut() {
    let dashed =
        |pattern: &str, body: &str| svg(&format!(r#"<g stroke="red" stroke-dasharray="{pattern}">{body}</g>"#));
    assert_refused(dashed("1e-6", r#"<circle r="1e8"/>"#), "dashes");
    assert_refused(dashed("0 1", &r#"<path d="M0 0H9000"/>"#.repeat(9000)), "dashes");
    let dots = format!("{}1e9", "0 ".repeat(9999));
    assert_refused(dashed(&dots, &format!(r#"<path d="{}"/>"#, "M0 0H1".repeat(9000))), "dashes");
    let (long, many) = ("1 ".repeat(5000), SQUARE.repeat(9000));
    assert_refused(dashed(&long, &many), "written out");
    assert_refused(svg(&format!(r#"<g stroke="red" style="stroke-dasharray: {long}">{many}</g>"#)), "written out");
    assert_refused(svg(&format!("<style>svg {{ stroke-dasharray: {long} }}</style>{many}")), "written out");
}

#[test]
fn styles_that_would_take_minutes_to_parse_are_refused() {
    let numbers = "1 ".repeat(400_000);
    assert_refused(svg(&format!(r#"<g style="a: {numbers}">{SQUARE}</g>"#)), "too long");
    assert_refused(svg(&format!("<style>g {{ a: {numbers} }}</style>{SQUARE}")), "too long");
    let classes: String = (0..500).map(|i| format!(".st{i}{{fill:#123456;stroke-width:0.5;}}\n")).collect();
    assert_eq!(svg(&format!("<style>{classes}</style>{SQUARE}")), svg(SQUARE));
}

/// A square, and beside it another that has only the given paint.
fn beside(before: &str, attributes: &str) -> Result<Table, String> {
    svg(&format!(r#"{before}{SQUARE}<g fill="none"><rect class="a" x="20" width="9" height="9" {attributes}/></g>"#))
}

#[test]
fn any_css_colour_paints_wherever_it_is_written() {
    let painted = "light-dark(rgb(0, 0, 0), var(--dark, #fff))|color(display-p3 0 0 0)|oklch(60% 0.1 20 / 50%)|\
        color-mix(in srgb, red, hsl(0 0% 0%))|var(--x, black)|VAR(--x, var(--y, lab(1 2 3)))|currentcolor|CanvasText|\
        #123456 icc-color(p, 0.1)|url(#missing) oklab(0 0 0)|rgb(calc(1) 2 3)";
    let unpainted = "var(--x, none)|var(--x)|NONE|null|unset";
    for (paints, plain) in [(painted, "red"), (unpainted, "none")] {
        for (name, paint) in paints.split('|').flat_map(|paint| [("fill", paint), ("stroke", paint)]) {
            let expected = beside("", &format!(r#"{name}="{plain}" stroke-width="3""#));
            let settings =
                format!("--a: 1; color: light-dark(rgb(0,0,0), red); {name}: {paint} /* ; */; stroke-width: 3");
            assert_eq!(beside("", &format!(r#"{name}="{paint}" stroke-width="3""#)), expected, "{name} {paint}");
            assert_eq!(beside("", &format!(r#"style="{settings}""#)), expected, "{settings}");
            assert_eq!(beside(&format!("<style>g > .a {{ {settings} }}</style>"), ""), expected, "{settings}");
        }
    }
}

#[test]
fn a_variable_is_followed_or_refused_with_its_place() {
    let with = |sheet: &str, attributes: &str| beside(&format!("<style>{sheet}</style>\n"), attributes);
    let (stroked, bare) = (with("", r#"stroke="red""#), with("", ""));
    assert_ne!(stroked, bare);
    let themed =
        ":root { --b: red; --a: var(--b) } @media (prefers-color-scheme: dark) { :root { --b: oklch(1 0 0) } }";
    assert_eq!(with(themed, r#"stroke="var(--a, none)""#), stroked);
    assert_eq!(with("svg { --a: none }", r#"stroke="var(--a, red)""#), bare);
    assert_eq!(with(".b { --a: blue }", r#"stroke="var(--a, red)""#), stroked);
    assert_eq!(with("", r#"style="--a: blue; stroke: var(--a)""#), stroked);
    let wide = with("", r#"stroke="red" stroke-width="4""#);
    assert_eq!(with(":root { --w: 4 }", r#"stroke="red" stroke-width="var(--w, 2)""#), wide);
    for sheet in [".b { --a: none }", "svg { --a: red } .b { --a: none }", "svg { --a: var(--a) }"] {
        assert_refused(with(sheet, r#"stroke="var(--a, red)""#), "`stroke: var(--a, red)` paints, at line 2");
    }
    assert_refused(with(".a { fill: env(x) }", ""), "`fill: env(x)` paints, at line 1");
    let doubling: String = (0..15).map(|i| format!("--v{i}: var(--v{});", i + 1).repeat(50)).collect();
    assert_eq!(with(&format!("svg {{ {doubling} --v15: red }}"), r#"stroke="var(--v0)""#), stroked);
    assert_refused(with("", &format!(r#"fill="{}{}""#, "var(--a,".repeat(50_000), ")".repeat(50_000))), "cannot tell");
}

#[test]
fn only_text_and_images_that_would_be_shown_are_refused() {
    let extensible = r#"requiredFeatures="http://www.w3.org/TR/SVG11/feature#Extensibility""#;
    for hidden in [
        &*format!("<switch><g {extensible}/><a><text>Cannot display</text></a></switch>"),
        r#"<style>.off { display: none }</style><g class="off"><text>Hi</text></g><image class="off" href="a.png"/>"#,
        r#"<defs><text>Hi</text></defs><text style="display: none">Hi</text><text> <tspan/></text>"#,
    ] {
        assert_eq!(svg(&format!("{SQUARE}{hidden}")), svg(SQUARE), "{hidden}");
    }
    for shown in [
        &*format!("<switch><foreignObject {extensible}/><text>Hi</text></switch>"),
        r##"<defs><text id="t"><tspan>Hi</tspan></text></defs><use href="#t"/>"##,
        r##"<marker id="m"><text>Hi</text></marker><path d="M0 0H9" stroke="red" marker-end="url(#m)"/>"##,
        "<style>image { display: none }</style><text>Hi</text>",
    ] {
        assert_refused(svg(&format!("{SQUARE}\n{shown}")), "<text> at line 2");
    }
}

#[test]
fn an_embedded_font_costs_nothing_and_hides_nothing() {
    let font = format!("@font-face {{ src: url(data:font/woff2;base64,{}) }}", "AAAAAA+/".repeat(100_000));
    assert_eq!(beside(&format!("<style>{font} .a {{ fill: red }}</style>"), ""), beside("", r#"fill="red""#));
    // usvg would take the brace in the string for the end of the at-rule.
    let numbers = "1 ".repeat(400_000);
    assert_eq!(svg(&format!("<style>@a {{ b: '}} g {{ a: {numbers}' }}</style>{SQUARE}")), svg(SQUARE));
    assert_refused(svg(&format!("<style>@a {{ b: c }} g {{ a: {numbers} }}</style>{SQUARE}")), "too long");
}

#[test]
fn what_is_wholly_transparent_has_no_outline() {
    let framed = |style: &str| svg(&format!(r#"<rect x="-9" width="40" height="40" {style}/>{SQUARE}"#));
    for style in [
        r#"fill="transparent""#,
        r#"fill="rgba(1, 2, 3, 0)""#,
        r#"fill="var(--back, transparent)""#,
        r#"opacity="0""#,
        r#"style="fill-opacity: 0; stroke: red; stroke-opacity: 0""#,
    ] {
        assert_eq!(framed(style), svg(SQUARE), "{style}");
    }
    assert_eq!(framed(r#"opacity="0.1" fill-opacity="0.1""#), framed(""));
}
