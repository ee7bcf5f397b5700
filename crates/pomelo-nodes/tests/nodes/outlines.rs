//! Outlines of text and SVG. What cannot be used gets a message, quickly.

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
fn text_reads_the_same_however_it_is_encoded() {
    for (typed, plain) in [
        ("Cafe\u{301}", "Café"),
        ("Vie\u{302}\u{323}t и\u{306} α\u{301} \u{212b}", "Việt й ά Å"),
        ("\u{feff}so\u{ad}ft\u{200d} \u{202a}e\u{200b}\u{301}\u{202c}\u{2060}©\u{fe0f}", "soft é©"),
        ("a\u{2011}b\u{a0}c", "a-b c"),
    ] {
        assert_eq!(table("text", typed).unwrap(), table("text", plain).unwrap(), "{plain}");
    }
}

#[test]
fn a_mark_without_a_composed_letter_is_centred_clear_of_its_base() {
    let around = |text| table("text", text).unwrap()[0];
    let (bare, above, stacked, below) =
        (around("X"), around("X\u{304}"), around("X\u{304}\u{301}"), around("X\u{323}"));
    assert!(above.w > bare.w + 0.15 && stacked.w > above.w + 0.15 && below.y < bare.y - 0.15);
    assert!([above, stacked, below].iter().all(|marked| marked.xz() == bare.xz()));
    // The font has ĭ and ě, but not ǐ, whose caron takes the place of the dot.
    assert!((around("ǐ").w - around("ě").w).abs() < 0.02);
    assert_refused(table("text", "a\u{20dd}"), "20dd");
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
    assert_refused(svg(&String::from_iter((0..2000).map(|x| format!(r#"<circle cx="{x}" r="99"/>"#)))), "segments");
    let scribble: String = (0..19_000).map(|i| format!("{} {} ", i * 7919 % 1009, i * i % 1013)).collect();
    assert_refused(svg(&format!(r#"<polygon points="{scribble}"/>"#)), "crossings");
}

/// Forty levels, each of which names the one before as "#last".
fn levels(level: &str) -> String {
    (1..=40).map(|i| level.replace("own", &format!("n{i}")).replace("last", &format!("n{}", i - 1))).collect()
}

pub const SQUARE: &str = r#"<rect width="9" height="9"/>"#;

#[test]
fn an_svg_that_multiplies_is_refused() {
    let entity =
        |value: &str, body: &str| table("svg", &format!(r#"<!DOCTYPE svg [<!ENTITY e "{value}">]><svg>{body}</svg>"#));
    assert_eq!(entity("9", r#"<rect width="&e;" height="&e;"/>"#), svg(SQUARE));
    assert_refused(entity(&"x".repeat(100_000), &"&e;".repeat(100_000)), "written out");
    assert_refused(entity(&"{".repeat(1000), &format!("<style>{}</style>", "&e;".repeat(20_000))), "too long");
    assert_refused(entity("&e;&e;", "&e;"), "plain text");
    let uses = levels(r##"<g id="own"><use href="#last"/><use href="#last"/></g>"##);
    assert_refused(svg(&uses), "written out");
    let marker = format!(r#"<marker id="m">{}</marker>"#, SQUARE.repeat(5000));
    assert_refused(
        svg(&format!(r#"{marker}<path marker-mid="url(#m)" d="M0 0{}"/>"#, "h1".repeat(5000))),
        "written out",
    );
    let nest = format!("{}{SQUARE}{}", "<g>".repeat(50), "</g>".repeat(50));
    assert_refused(svg(&format!("<style>x {} {{ fill: red }}</style>{nest}", "g ".repeat(25))), "too long");
    let sheet = format!("<style>{}* {{{}}}</style>", "*,".repeat(50_000), "fill:red;".repeat(50_000));
    assert_refused(svg(&sheet), "too long");
    assert_refused(svg(r#"<path d="M0 0A1e300 1e300 0 1 1 1 1"/>"#), "1e300");
    assert_refused(svg(r#"<circle r="3e38"/>"#), "3e38");
}

#[test]
fn links_that_multiply_are_refused_and_loops_are_cut() {
    let kinds = "pattern fill, clipPath clip-path, mask mask, marker marker-mid";
    for (element, property) in kinds.split(", ").filter_map(|pair| pair.split_once(' ')) {
        let user = format!(r#"<path d="M0 0H9V9H0Z" {property}="url(#last)"/>"#);
        let all = levels(&format!(r#"<{element} id="own" width="1" height="1">{user}{user}</{element}>"#));
        assert_refused(svg(&(all + &user.replace("last", "n40"))), "written out");
    }
    let inherited = levels(&format!(r#"<g fill="url(#last)"><pattern id="own">{SQUARE}{SQUARE}</pattern></g>"#));
    assert_refused(svg(&inherited), "written out");
    assert_eq!(svg(&format!(r##"<g id="a">{SQUARE}<use x="20" href="#a"/></g>"##)), svg(SQUARE));
    let clipped = r#"<rect width="9" height="9" clip-path="url(#c)"/>"#;
    assert_eq!(svg(&format!(r#"<clipPath id="c">{clipped}</clipPath>{clipped}"#)), svg(SQUARE));
}

#[test]
fn effects_that_would_take_minutes_are_refused() {
    let filtered =
        |primitives: &str| svg(&format!(r#"<filter id="f">{primitives}</filter><g filter="url(#f)">{SQUARE}</g>"#));
    assert_refused(filtered(&"<feBlend/>".repeat(40)), "too long");
    assert_refused(filtered(&"<feOffset/>".repeat(9000)), "deep");
    assert_refused(filtered(&r#"<feMorphology operator="dilate" radius="9"/>"#.repeat(9)), "too long");
    let veil =
        r#"<linearGradient id="g"><stop stop-opacity="0"/><stop offset="1" stop-opacity=".01"/></linearGradient>"#;
    assert_refused(svg(&format!(r#"{veil}<g fill="url(#g)">{}</g>"#, SQUARE.repeat(5000))), "too long");
}

#[test]
fn lengths_cannot_be_made_vast_through_their_units() {
    assert_refused(svg(r#"<g font-size="1e30"><circle r="1em"/></g>"#), "the limit is 1e9");
    assert_refused(svg(r#"<svg viewBox="0 0 1e30 1e30"><circle r="50%"/></svg>"#), "1e30");
    assert_refused(svg(r#"<svg width="1e8%"><svg width="1e8%"><circle r="50%"/></svg></svg>"#), "the limit is 1e9");
}

#[test]
fn a_region_that_rounds_to_nothing_is_refused() {
    let mask = format!(r#"<mask id="m" width="0.001">{SQUARE}</mask>"#);
    assert_refused(svg(&format!(r#"{mask}<circle cx="1e8" r="300" mask="url(#m)"/>"#)), "too small");
}

#[test]
fn segments_that_coincide_or_nearly_do_are_not_cut_without_end() {
    for transform in ["rotate(30) scale(2 1e-7)", "rotate(3) scale(1 7777777777777777777771)"] {
        let squashed = svg(&format!(
            r#"{SQUARE}<g transform="{transform}" stroke="red" stroke-width="2" stroke-linejoin="round">
            <circle cx="20" r="12"/><ellipse rx="3" ry="2"/><rect width="9" height="5" rx="1"/></g>"#
        ));
        assert!(squashed.map_or_else(|why| why.contains("paints nothing"), |rows| rows.len() < 5000), "{transform}");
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
        r#"<clipPath id="c"><text>Hi</text></clipPath><circle r="9" clip-path="url(#c)"/>"#,
        r##"<defs><text id="t"><tspan>Hi</tspan></text></defs><use href="#t"/>"##,
        r##"<marker id="m"><text>Hi</text></marker><path d="M0 0H9" stroke="red" marker-end="url(#m)"/>"##,
        "<style>image { display: none }</style><text>Hi</text>",
    ] {
        assert_refused(svg(&format!("{SQUARE}\n{shown}")), "<text> at line 2");
    }
    assert_refused(svg(r#"<g fill="none"><image href="a.png"/></g>"#), "<image>");
    assert_refused(svg("<switch><foreignObject><p>Hi</p></foreignObject><g/></switch>"), "<foreignObject>");
    assert_refused(svg(r#"<use href="icons.svg#a"/>"#), "<use> of another file");
    assert_refused(svg(r#"<circle><animate attributeName="r" to="9" fill="freeze"/></circle>"#), "<animate>");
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
}
