//! 2D shapes with any outline.

use glam::Vec4;

use crate::memo::Memo;
use crate::{Aabb, Input, Kind, Known, Table, Typed, outline, spline};

pub fn kinds() -> Vec<Kind> {
    vec![polygon(), text(), svg()]
}

const MAX_POINTS: usize = 1000;

fn polygon_table(typed: &Typed) -> Result<Table, String> {
    static MADE: Memo<Vec<[u32; 3]>, Result<Table, String>> = Memo::new();
    let points: Vec<_> = typed.rows("points", MAX_POINTS)?.into_iter().map(Vec4::truncate).collect();
    let is_curved = typed.flag("curved");
    let key: Vec<_> = points.iter().map(|point| [point.x.to_bits(), point.y.to_bits(), is_curved.into()]).collect();
    MADE.get(&key[..], || {
        let line = if is_curved { spline::through(&points, true, 16) } else { points };
        outline::polygon(line.into_iter().map(|point| point.truncate()))
    })
}

fn polygon() -> Kind {
    let points = [[-0.5, -0.4], [0.5, -0.4], [0.5, 0.5], [0.0, 0.1], [-0.5, 0.3]];
    Kind::flat("polygon", "The shape inside a line through points, which may cross itself.")
        .also(&["profile", "sketch", "path", "spline"])
        .with(Input::rows("points", &points, "Its corners in order, as (x, y). At most 1,000."))
        .with(Input::flag("curved", false, "Passes smoothly through the points. A point given twice is a corner."))
        .tabled(polygon_table)
        .bounds(|known| outline::bounds(known.table).grown(known.level))
        .formula(&format!(
            "{}
    fn sd_polygon(p: vec2f, table: vec2f) -> f32 {{
        return to_outline(p, table);
    }}
    // The first row is a box around it all.
    fn polygon_disc(table: vec2f) -> vec3f {{
        if rows(table) == 0 {{
            return vec3f(0.0);
        }}
        let corners = row(table, 0);
        return 0.5 * vec3f(corners.xy + corners.zw, min(corners.z - corners.x, corners.w - corners.y));
    }}",
            outline::FORMULA
        ))
}

fn scaled_bounds(known: &Known) -> Aabb {
    let size = known.span("size").rising(|size| size.max(1e-9), 1.0);
    outline::bounds(known.table).scaled(size.range()).grown(known.level)
}

/// A kind whose table is an outline of size 1.
fn scaled(kind: Kind, size: Input) -> Kind {
    let formula = format!(
        "
        fn sd_{0}(p: vec2f, size: f32, table: vec2f) -> f32 {{
            return select(max(size, 1e-9) * to_outline(p / max(size, 1e-9), table), EMPTY, rows(table) == 0);
        }}
        fn {0}_disc(size: f32, table: vec2f) -> vec3f {{
            return vec3f(0.0, 0.0, size * polygon_disc(table).z);
        }}",
        kind.name
    );
    kind.with(size.unproven()).bounds(scaled_bounds).formula(&formula)
}

fn text() -> Kind {
    static MADE: Memo<String, Result<Table, String>> = Memo::new();
    let kind = Kind::flat("text", "Lettering in Open Sans Bold, with each line centred.")
        .also(&["letters", "label", "font", "word"])
        .with(Input::text("text", "Abc", "Latin, Greek or Cyrillic, on one line or several."))
        .tabled(|typed| MADE.get(typed.text("text"), || outline::text::table(typed.text("text"))));
    scaled(kind, Input::size("size", 0.5, "The height of a capital letter."))
}

const LEAF: &str =
    r#"<svg xmlns="http://www.w3.org/2000/svg"><path d="M0 10C-1 3 3 0 10 0C10 7 7 10 2 9L6 4Z"/></svg>"#;

fn svg() -> Kind {
    static MADE: Memo<String, Result<Table, String>> = Memo::new();
    let help = "The ink that a browser shows of an SVG drawing, centred. White is a hole, and what is less than half \
        opaque is left out. A drawing that shows text or an image is refused: convert those to paths first.";
    let kind = Kind::flat("svg", help)
        .also(&["logo", "import", "drawing", "icon"])
        .with(Input::text("source", LEAF, "The text of the SVG file, which is stored in the scene. At most 1 MiB."))
        .tabled(|typed| MADE.get(typed.text("source"), || outline::svg::table(typed.text("source"))));
    scaled(kind, Input::size("size", 1.0, "The length of its longer side."))
}
