//! Which part of an SVG drawing is its shape.

use std::f32::consts::PI;

use crate::outlines::{assert_refused, segments, table};
use crate::raster::assert_as_resvg_draws;

fn page(body: &str) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 40">{body}</svg>"#)
}

/// The ink on a page of 40 by 40 has this longer side and this area.
#[track_caller]
pub fn assert_ink(body: &str, side: f32, area: f32) {
    assert_area(&page(body), side, area);
}

#[track_caller]
fn assert_area(source: &str, side: f32, area: f32) {
    let outline = table("svg", source).unwrap();
    let found = segments(&outline).map(|[a, b]| a.perp_dot(b)).sum::<f32>().abs() / 2.0 * side * side;
    assert!((found / area - 1.0).abs() < 0.005, "{found}, not {area}: {source}");
}

fn count_segments(body: &str) -> usize {
    segments(&table("svg", &page(body)).unwrap()).filter(|[a, b]| a != b).count()
}

const DISC: &str = r#"<circle cx="20" cy="20" r="10"/>"#;
const SQUARE: &str = r#"<rect x="10" y="10" width="20" height="20"/>"#;
const PAPER: &str = r#"<rect width="40" height="40" fill="white"/>"#;

fn with(element: &str, attributes: &str) -> String {
    element.replace("/>", &format!(" {attributes}/>"))
}

#[test]
fn a_clip_cuts_the_ink() {
    let clipped = r#"<rect width="40" height="40" clip-path="url(#c)"/>"#;
    assert_ink(&format!(r#"<clipPath id="c">{DISC}</clipPath>{clipped}"#), 20.0, 100.0 * PI);
    let left = r#"<clipPath id="l"><rect width="20" height="40"/></clipPath>"#;
    assert_ink(&format!(r#"{left}<clipPath id="c" clip-path="url(#l)">{DISC}</clipPath>{clipped}"#), 20.0, 50.0 * PI);
    let corner = r#"<clipPath id="c" clipPathUnits="objectBoundingBox"><path d="M0 0H1V.5Z"/></clipPath>"#;
    assert_ink(&(corner.to_owned() + &with(SQUARE, r#"clip-path="url(#c)""#)), 20.0, 100.0);
}

#[test]
fn a_clip_may_be_a_basic_shape() {
    for (shape, side, area) in [
        ("circle()", 20.0, 100.0 * PI),
        ("circle(10px at left top)", 10.0, 25.0 * PI),
        ("ellipse(25% 10%) view-box", 20.0, 40.0 * PI),
        ("inset(25% 0 round 2px)", 20.0, 184.0 + 4.0 * PI),
        ("polygon(0 0, 100% 0, 0 50%)", 20.0, 100.0),
        ("path('M0 0H20V5Z')", 20.0, 50.0),
    ] {
        let clipped = with(SQUARE, &format!(r#"id="s" style="clip-path: {shape}""#));
        assert_ink(&clipped, side, area);
        assert_ink(&format!(r##"<defs>{clipped}</defs><use href="#s"/>"##), side, area);
    }
}

#[test]
fn a_mask_keeps_what_it_lights() {
    // How Figma writes an inside stroke.
    let stroke = with(SQUARE, r#"fill="none" stroke="black" stroke-width="4" mask="url(#m)""#);
    assert_ink(&format!(r#"<mask id="m" fill="white">{SQUARE}</mask>{stroke}"#), 20.0, 144.0);
    let masked = with(SQUARE, r#"mask="url(#m)""#);
    assert_ink(&format!(r#"<mask id="m">{PAPER}{DISC}</mask>{masked}"#), 20.0, 400.0 - 100.0 * PI);
    assert_ink(&format!(r#"<mask id="m" style="mask-type: alpha">{DISC}</mask>{masked}"#), 20.0, 100.0 * PI);
    let dim = with(DISC, r##"fill="#666""##);
    assert_ink(&format!(r#"<mask id="m">{PAPER}{dim}</mask>{masked}"#), 20.0, 400.0 - 100.0 * PI);
    assert_ink(&format!(r#"<mask id="m" height=".35">{PAPER}</mask>{masked}"#), 20.0, 100.0);
}

#[test]
fn white_is_a_hole_unless_all_is_white() {
    let hole = |paint: &str| format!(r#"<circle cx="20" cy="20" r="5" {paint}/>"#);
    for white in [r##"fill="#fff""##, r##"fill="#eee""##, r#"color="white" fill="currentColor""#] {
        assert_ink(&format!("{PAPER}{DISC}{}", hole(white)), 20.0, 75.0 * PI);
    }
    for ink in [r#"fill="yellow""#, r##"fill="#ddd""##, r#"fill="white" opacity=".6""#] {
        assert_ink(&format!("{PAPER}{DISC}{}", hole(ink)), 20.0, 100.0 * PI);
    }
    assert_ink(
        &format!(r#"{DISC}{}<rect x="19" y="19" width="2" height="2"/>"#, hole(r#"fill="white""#)),
        20.0,
        75.0 * PI + 4.0,
    );
    assert_ink(&with(DISC, r#"fill="white""#), 20.0, 100.0 * PI);
    assert_ink(&with(SQUARE, r#"stroke="white" stroke-width="4""#), 16.0, 256.0);
    assert_ink(
        &(with(SQUARE, r#"stroke="white" stroke-width="4" paint-order="stroke""#) + r#"<path d="M0 0H1V1H0Z"/>"#),
        30.0,
        401.0,
    );
}

#[test]
fn what_is_faint_is_no_ink_unless_all_is_faint() {
    let shadow = r#"<rect x="12" y="12" width="20" height="20" opacity="0.3"/>"#;
    for paper in ["", PAPER] {
        assert_ink(&format!("{paper}{shadow}{DISC}"), 20.0, 100.0 * PI);
        assert_ink(&format!("{paper}{SQUARE}{}", shadow.replace("0.3", "0.5")), 22.0, 476.0);
        assert_ink(&format!("{paper}{}", with(DISC, r#"opacity=".3""#)), 20.0, 100.0 * PI);
        // Two faint layers add up, but not within a faint group.
        assert_ink(&format!(r#"{paper}<g fill-opacity=".4">{SQUARE}{DISC}</g>"#), 20.0, 100.0 * PI);
        assert_ink(&format!(r#"{paper}<g opacity=".4">{SQUARE}{SQUARE}</g>{DISC}"#), 20.0, 100.0 * PI);
    }
    assert_ink(&format!("{shadow}{}", with(DISC, r#"fill="white""#)), 20.0, 100.0 * PI);
}

#[test]
fn ink_ends_with_the_page_and_each_viewport() {
    assert_ink(&format!(r#"{SQUARE}<circle cx="-200" cy="20" r="10"/>"#), 20.0, 400.0);
    assert_ink(r#"<circle cy="20" r="10"/>"#, 20.0, 50.0 * PI);
    assert_area(r#"<svg width="20" height="10"><circle r="99"/></svg>"#, 20.0, 200.0);
    assert_area(r#"<svg width="80" height="20" viewBox="0 0 10 10"><circle r="99"/></svg>"#, 40.0, 400.0);
    assert_area(r#"<svg><circle r="10"/></svg>"#, 20.0, 100.0 * PI);
    assert_refused(table("svg", &page(r#"<circle cx="-20" r="10"/>"#)), "paints nothing on its page");

    assert_ink(r#"<svg x="20" y="20"><circle r="10"/></svg>"#, 10.0, 25.0 * PI);
    assert_ink(r#"<svg x="20" y="20" overflow="visible"><circle r="10"/></svg>"#, 20.0, 100.0 * PI);
    let symbol = r#"<symbol id="s" viewBox="0 0 2 2"><circle cx="50%" r="1"/></symbol>"#;
    assert_ink(&format!(r##"{symbol}<use href="#s" y="15" width="20" height="20"/>"##), 20.0, 50.0 * PI);
    let marker = r#"<marker id="m" markerWidth="20" markerHeight="5"><circle r="99"/></marker>"#;
    assert_ink(&format!(r#"{marker}<path d="M0 0L9 9" marker-end="url(#m)"/>"#), 20.0, 100.0);
}

#[test]
fn a_non_scaling_stroke_is_as_wide_on_the_page_as_it_says() {
    let frame =
        r#"<rect x="1" y="2" width="2" height="4" fill="none" stroke="red" vector-effect="non-scaling-stroke"/>"#;
    assert_ink(&format!(r#"<g transform="scale(10 5)">{frame}</g>"#), 21.0, 80.0);
    assert_ink(
        &format!(r##"<defs>{}</defs><use href="#f" transform="scale(10 5)"/>"##, with(frame, r#"id="f""#)),
        21.0,
        80.0,
    );
    assert_area(&format!(r#"<svg width="80" height="80" viewBox="0 0 8 8">{frame}</svg>"#), 41.0, 120.0);
}

#[test]
fn a_gradient_is_ink_as_far_as_it_is_opaque_and_not_white() {
    let filled =
        |tag: &str, stops: &str| format!(r#"<{tag} id="g">{stops}</{tag}>{}"#, with(SQUARE, r#"fill="url(#g)""#));
    let fading = r#"<stop/><stop offset="1" stop-opacity="0"/>"#;
    assert_ink(&filled("linearGradient", fading), 20.0, 200.8);
    assert_ink(&filled("radialGradient", fading), 10.0, 25.0 * PI);
    assert_ink(&filled("linearGradient", r#"<stop/><stop offset="1" stop-color="white"/>"#), 20.0, 360.0);
    assert_eq!(count_segments(&filled("linearGradient", r#"<stop stop-color="red"/><stop offset="1"/>"#)), 4);
    assert_eq!(count_segments(&filled("linearGradient", fading)), 4);
    let stripes = r#"<stop offset=".3" stop-color="white"/><stop offset=".6"/>"#;
    for (tag, rest) in [("linearGradient", r#"x2=".2" y2=".1""#), ("radialGradient", r#"r=".2" fx=".4" fr=".02""#)] {
        for spread in ["pad", "repeat", "reflect"] {
            let attributes = format!(r#"id="g" {rest} spreadMethod="{spread}" gradientTransform="skewX(9)""#);
            assert_as_resvg_draws(&page(&filled(tag, stripes).replace(r#"id="g""#, &attributes)));
        }
    }
}

#[test]
fn a_pattern_is_its_tiles() {
    let filled = |attributes: &str, tile: &str| {
        let square = with(SQUARE, r#"fill="url(#p)""#);
        format!(r#"<pattern id="p" patternUnits="userSpaceOnUse" {attributes}>{tile}</pattern>{square}"#)
    };
    assert_ink(&filled(r#"width="5" height="5""#, r#"<rect width="9" height="2"/>"#), 20.0, 160.0);
    // No seam between tiles is left as an edge.
    assert_eq!(
        count_segments(&filled(r#"width="3" height="3" patternTransform="rotate(31)""#, r#"<circle r="9"/>"#)),
        4
    );
    assert_refused(table("svg", &page(&filled(r#"width=".01" height=".01""#, DISC))), "pattern `p` repeats");
}

#[test]
fn a_faint_drop_shadow_leaves_the_shape_as_it_is() {
    let figma = r#"<filter id="f" x="0" y="0" width="40" height="40" filterUnits="userSpaceOnUse">
        <feFlood flood-opacity="0" result="back"/>
        <feColorMatrix in="SourceAlpha" values="0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 127 0" result="hard"/>
        <feOffset dy="4"/><feGaussianBlur stdDeviation="2"/><feComposite in2="hard" operator="out"/>
        <feColorMatrix values="0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0.25 0"/><feBlend in2="back" result="shadow"/>
        <feBlend in="SourceGraphic" in2="shadow"/></filter>"#;
    for filter in ["url(#f)", "drop-shadow(2px 3px 1px #0004)", "url(#missing)"] {
        for paper in ["", PAPER] {
            let body = format!("{paper}{figma}{}", with(SQUARE, &format!(r#"style="filter: {filter}""#)));
            assert_ink(&body, 20.0, 400.0);
            assert_eq!(count_segments(&body), 4);
        }
    }
    let line = r#"<path d="M10 20L30 20.001" stroke="red" stroke-width="10" filter="drop-shadow(0 1px #0004)"/>"#;
    assert_ink(line, 20.0, 200.0);
}

#[test]
fn filters_move_spread_and_recolour_ink() {
    let filtered = |primitives: &str| {
        let disc = with(DISC, r##"fill="#c33" filter="url(#f)""##);
        format!(r#"<filter id="f" x="-.5" y="-.5" width="2" height="2">{primitives}</filter>{SQUARE}{disc}"#)
    };
    assert_ink(&with(SQUARE, r#"filter="drop-shadow(5px 5px)""#), 25.0, 575.0);
    assert_ink(&format!("{SQUARE}{}", with(DISC, r#"filter="invert(1)""#)), 20.0, 400.0 - 100.0 * PI);
    for primitives in [
        r#"<feDropShadow dx="4" dy="5" stdDeviation="1.5" flood-opacity=".8"/>"#,
        r#"<feOffset dx="7"/><feGaussianBlur stdDeviation="2 .5"/>"#,
        r#"<feMorphology operator="dilate" radius="3 1"/>"#,
        r#"<feMorphology radius="2"/><feColorMatrix values="0 0 0 0 1 0 0 0 0 1 0 0 0 0 1 0 0 0 1 0"/>"#,
        r#"<feOffset dx="8"/><feComposite in2="SourceGraphic" operator="xor"/>"#,
        r#"<feOffset dy="8"/><feComposite in2="SourceGraphic" operator="arithmetic" k2="1" k3="-1"/>"#,
        r#"<feFlood x="25" width="9"/><feMerge><feMergeNode/><feMergeNode in="SourceGraphic"/></feMerge>"#,
        r#"<feGaussianBlur stdDeviation="2"/>
        <feComponentTransfer><feFuncA type="table" tableValues="0 1 1"/></feComponentTransfer>"#,
    ] {
        assert_as_resvg_draws(&page(&filtered(primitives)));
    }
    assert_refused(table("svg", &page(&filtered("<feTurbulence/>"))), "<feTurbulence>");
}

#[test]
fn white_is_a_hole_only_if_its_blend_mode_shows_it() {
    let modes = "multiply screen overlay darken lighten color-dodge color-burn hard-light soft-light difference \
        exclusion hue saturation color luminosity";
    for mode in modes.split(' ') {
        let disc = with(DISC, &format!(r#"fill="white" style="mix-blend-mode: {mode}""#));
        assert_as_resvg_draws(&page(&(with(SQUARE, r##"fill="#468""##) + &disc)));
    }
}

#[test]
fn shapes_that_share_a_curve_leave_no_sliver_but_a_hairline_stays() {
    let turned = with(DISC, r#"transform="rotate(10 20 20)" fill="white""#);
    assert_eq!(count_segments(&format!(r#"{DISC}{turned}<rect width="5" height="5"/>"#)), 4);
    let rest = r#"<path fill-rule="evenodd" d="M0 0H40V40H0ZM20 10a10 10 0 0 0 0 20a10 10 0 0 0 0-20"/>"#;
    assert_eq!(count_segments(&(with(DISC, r#"transform="rotate(10 20 20)""#) + rest)), 4);
    assert_ink(
        r#"<rect x="5" y="5" width="30" height="30" fill="none" stroke="red" stroke-width=".004"/>"#,
        30.0,
        0.48,
    );
}

#[test]
fn a_small_mark_on_a_large_page_is_as_round_as_any() {
    assert_ink(&format!(r#"{PAPER}<circle cx="9" cy="9" r=".1"/>"#), 0.2, 0.01 * PI);
}
