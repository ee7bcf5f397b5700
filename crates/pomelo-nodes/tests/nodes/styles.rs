//! An SVG's CSS gives what a browser makes of it, or is refused by name.

use pomelo_nodes::Table;

use crate::ink::assert_ink;
use crate::outlines::{SQUARE, assert_refused, svg};

/// A square, and beside it another that has only the given paint.
fn beside(sheet: &str, attributes: &str) -> Result<Table, String> {
    let other = format!(r#"<rect class="a" x="20" width="9" height="9" {attributes}/>"#);
    svg(&format!("<style>{sheet}</style>\n{SQUARE}<g fill='none'>{other}</g>"))
}

#[test]
fn any_css_colour_paints_wherever_it_is_written() {
    let painted = "light-dark(rgb(0, 0, 0), var(--dark, #fff))|color(display-p3 0 0 0)|oklch(60% 0.1 20 / 50%)|\
        var(--x, black)|VAR(--x, var(--y, lab(1 2 3)))|currentcolor|CanvasText|#123456 icc-color(p, 0.1)|\
        url(#missing) oklab(0 0 0)";
    let unpainted = "var(--x, none)|var(--x)|NONE|null|unset|oklch(1 0 0)|light-dark(white, black)|rgb(0 0 0 / 10%)";
    for (paints, plain) in [(painted, "red"), (unpainted, "none")] {
        for (name, paint) in paints.split('|').flat_map(|paint| [("fill", paint), ("stroke", paint)]) {
            let expected = beside("", &format!(r#"{name}="{plain}" stroke-width="3""#));
            let settings =
                format!("--a: 1; color: light-dark(rgb(0,0,0), red); {name}: {paint} /* ; */; stroke-width: 3");
            assert_eq!(beside("", &format!(r#"{name}="{paint}" stroke-width="3""#)), expected, "{name} {paint}");
            assert_eq!(beside("", &format!(r#"style="{settings}""#)), expected, "{settings}");
            assert_eq!(beside(&format!("g > .a {{ {settings} }}"), ""), expected, "{settings}");
        }
    }
}

#[test]
fn the_strongest_valid_declaration_wins() {
    let (filled, bare) = (beside("", r#"fill="red""#), beside("", ""));
    assert_ne!(filled, bare);
    for (sheet, attributes) in [
        (".a { fill: red }", r#"fill="none""#),
        (".a { fill: none }", r#"style="fill: red""#),
        (".a { fill: red !important }", r#"style="fill: none""#),
        ("g .a { fill: red } .a { fill: none }", ""),
        (".a { fill: none } .a { fill: red; fill: null }", ""),
        (".a { fill: env(x) }", r#"style="fill: red""#),
        ("@font-face { src: url(a) } @import 'b'; @keyframes c { to { fill: none } } .a { fill: red }", ""),
        ("@media only screen and (prefers-color-scheme: light), print { .a { fill: red } }", ""),
        (".a { fill: red } @media (prefers-color-scheme: dark) { .a { fill: none } }", ""),
        (".a { fill: red } @media not screen { .a { fill: none } } @media (width: 9px) { .a { cursor: wait } }", ""),
    ] {
        assert_eq!(beside(sheet, attributes), filled, "{sheet}");
    }
}

#[test]
fn selectors_pick_what_they_do_in_a_browser() {
    let bars = |numbers: &str| -> String {
        let bar =
            |n: char| format!(r#"<rect id="n{n}" class="bar c{n}" data-n="x-{n}" x="{n}0" width="5" height="{n}"/>"#);
        numbers.chars().map(bar).collect()
    };
    for (selector, left) in [
        ("rect:not(.c2, #n4)", "24"),
        ("g > :nth-child(2n + 1)", "24"),
        ("rect:nth-last-of-type(-n + 2)", "123"),
        (":root g :first-child, rect:last-child", "234"),
        (".c2 + .bar", "1245"),
        (".c3 ~ *", "123"),
        ("[data-n$='2'], [data-n='x-5'], [data-n^=y]", "134"),
        (":is(.c1, .c2):where(.bar.c2)", "1345"),
        ("rect:hover, svg > rect, rect::before", "12345"),
    ] {
        let hidden = svg(&format!("<style>{selector} {{ display: none }}</style><g>{}</g>", bars("12345")));
        assert_eq!(hidden.unwrap(), svg(&bars(left)).unwrap(), "{selector}");
    }
}

#[test]
fn variables_are_inherited_also_through_use() {
    let (stroked, bare) = (beside("", r#"stroke="red""#), beside("", ""));
    assert_eq!(beside(":root { --b: red; --a: var(--b) } g { --b: none }", r#"stroke="var(--a, none)""#), stroked);
    assert_eq!(beside("svg { --a: red } g { --a: none }", r#"stroke="var(--a, red)""#), bare);
    assert_eq!(beside(".b { --a: none }", r#"stroke="var(--a, red)""#), stroked);
    let wide = beside("", r#"stroke="red" stroke-width="4""#);
    assert_eq!(beside(":root { --w: 4 }", r#"stroke="red" stroke-width="var(--w, 2)""#), wide);
    let tile = r#"<symbol id="s"><path d="M0 0H10V10H0Z"/><path d="M2 2H8V8H2Z" fill="var(--middle, red)"/></symbol>"#;
    assert_ink(&format!(r##"{tile}<use href="#s"/><use href="#s" x="20" style="--middle: white"/>"##), 30.0, 164.0);
}

#[test]
fn a_css_transform_is_the_same_as_its_attribute() {
    let moved = |attributes: &str| {
        let other = format!(r#"<rect x="20" y="10" width="10" height="20" {attributes}/>"#);
        svg(&format!(r#"<svg width="200" height="100">{SQUARE}{other}</svg>"#)).unwrap()
    };
    for (css, attribute) in [
        ("transform: translate(80px, 0.5in)", "translate(80 48)"),
        ("transform: translateX(10%) scaleY(2)", "translate(20) scale(1 2)"),
        ("-webkit-transform: rotate(0.05turn) skewX(9deg)", "rotate(18) skewX(9)"),
        ("scale: 2; rotate: 18deg; translate: 5px 6px", "translate(5 6) rotate(18) scale(2) translate(7)"),
        ("transform: rotateY(180deg); transform-origin: center", "translate(200) scale(-1 1)"),
        ("transform: rotate(30deg); transform-origin: center; transform-box: fill-box", "rotate(30 25 20)"),
        ("transform: translateY(50%) scale(2); transform-box: fill-box", "translate(-20) scale(2)"),
        ("transform: none", ""),
        // Browsers pass over a length without a unit.
        ("transform: translate(80, 80)", "translate(7)"),
    ] {
        let found = moved(&format!(r#"transform="translate(7)" style="{css}""#));
        let expected = moved(&format!(r#"transform="{attribute}""#));
        let is_same =
            found.len() == expected.len() && found.iter().zip(&*expected).all(|(a, b)| a.abs_diff_eq(*b, 1e-5));
        assert!(is_same, "{css}");
    }
}

#[test]
fn css_can_give_a_shape_its_size() {
    assert_ink(
        "<style>rect { width: 50%; height: 5px } path { d: path('M0 9H9V11Z') }</style><rect/><path/>",
        20.0,
        109.0,
    );
}

#[test]
fn css_that_cannot_be_read_is_named_with_its_line() {
    for (sheet, named) in [
        ("g:has(rect) { fill: red }", "the selector `g:has(rect)`, at line 1"),
        ("@media (min-width: 9px) { g { fill: red } }", "`@media (min-width: 9px)`"),
        ("@layer a { g { fill: red } }", "`@layer a`"),
        ("g { .a { fill: red } }", "the nested rule"),
        (".a { fill: color-mix(in srgb, red, blue) }", "`fill: color-mix(in srgb, red, blue)`, at line 2"),
        (".a { transform: translate(calc(1px + 2%)) }", "`transform: translate(calc(1px + 2%))`"),
        (".a { stroke-width: 2rem }", "`stroke-width: 2rem`"),
        (".a { animation: draw 1s forwards }", "`animation: draw 1s forwards`"),
        (".a { --a: var(--a); fill: var(--a) }", "`fill: var(--a)`"),
    ] {
        assert_refused(beside(sheet, ""), named);
    }
}

#[test]
fn long_styles_are_read_and_endless_ones_refused() {
    let font = format!("@font-face {{ src: url(data:font/woff2;base64,{}) }}", "AAAAAA+/".repeat(100_000));
    let numbers = format!("g {{ a: {} }}", "1 ".repeat(400_000));
    let classes: String = (0..5000).map(|i| format!(".st{i}{{fill:#123456;stroke-width:0.5;}}\n")).collect();
    for long in [font, numbers, classes] {
        assert_eq!(beside(&format!("{long} .a {{ fill: red }}"), ""), beside("", r#"fill="red""#));
    }
    let doubling: String = (0..15).map(|i| format!("--v{i}: {};", format!("var(--v{})", i + 1).repeat(50))).collect();
    assert_refused(beside(&format!("svg {{ {doubling} --v15: red }}"), r#"stroke="var(--v0)""#), "too long");
    let nested = |start: &str, middle: &str| format!("{}{middle}{}", start.repeat(20_000), ")".repeat(20_000));
    assert_refused(beside("", &format!(r#"fill="{}""#, nested("var(--a,", "red"))), "cannot read");
    assert_refused(beside(&format!("{} {{ fill: red }}", nested(":not(", "g")), ""), "cannot read the selector");
    assert_refused(beside(&"@media all {".repeat(20_000), ""), "cannot read");
}
