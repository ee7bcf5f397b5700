//! Dual contouring. The surface cuts each cell in up to four patches, and each patch gets a vertex. Each grid edge
//! whose ends differ in sign gets a quad, which joins the patches around it.

mod crossings;
mod patches;
mod quads;
mod vertices;

use glam::{IVec3, Vec3, ivec3};
use pomelo_field::{Form, Program, Shape, lanes_of};
use rayon::prelude::*;

use crate::field::{Field, Solid};
use crate::grid::Grid;
use crate::progress::Meter;
use crate::signs::{BLOCK, Signs};
use crate::{Mesh, MeshError, Thinnest, Vertex, Watch};
use patches::Case;

/// A cell that the surface crosses.
#[derive(Clone, Copy)]
struct Cell {
    /// In its block.
    place: [u8; 3],
    case: Case,
    /// Counted from the first of its block.
    first_vertex: u16,
}

impl Cell {
    fn place(&self) -> IVec3 {
        ivec3(self.place[0].into(), self.place[1].into(), self.place[2].into())
    }
}

/// The part of the surface in one block's cells.
struct Sheet {
    base: IVec3,
    /// The signs at the cells' corners, by z and y, with x in the bits.
    inside: [[u16; 9]; 9],
    /// By z and y: which cells are crossed, and where those start in `cells`.
    rows: [[(u8, u16); 8]; 8],
    cells: Vec<Cell>,
    vertex_count: usize,
    quad_count: usize,
    first_vertex: u32,
    was_skipped: bool,
}

impl Sheet {
    fn new(signs: &Signs, base: IVec3) -> Option<Self> {
        let inside = signs.window::<9>(base);
        let (mut rows, mut count) = ([[(0, 0); 8]; 8], 0);
        let around = |y: usize, z: usize| [inside[z][y], inside[z][y + 1], inside[z + 1][y], inside[z + 1][y + 1]];
        for (place, row) in rows.as_flattened_mut().iter_mut().enumerate() {
            let [a, b, c, d] = around(place % 8, place / 8);
            let (any, all) = (a | b | c | d, a & b & c & d);
            *row = (((any | any >> 1) & !(all & all >> 1)) as u8, count);
            count += row.0.count_ones() as u16;
        }
        let (mut cells, mut vertex_count, mut quad_count) = (Vec::with_capacity(count.into()), 0, 0);
        for (place, &(crossed, _)) in rows.as_flattened().iter().enumerate() {
            let (y, z) = (place % 8, place / 8);
            for x in lanes_of(crossed.into()) {
                let [a, b, c, d] = around(y, z);
                let corners = (a >> x & 3 | (b >> x & 3) << 2 | (c >> x & 3) << 4 | (d >> x & 3) << 6) as u8;
                let case = Case::new(corners, base + ivec3(x as i32, y as i32, z as i32), signs);
                cells.push(Cell { place: [x as u8, y as u8, z as u8], case, first_vertex: vertex_count as u16 });
                vertex_count += case.patches().len();
                quad_count += case.quads().count();
            }
        }
        let was_skipped = signs.block(base).list.is_none();
        (count > 0).then_some(Self {
            base,
            inside,
            rows,
            cells,
            vertex_count,
            quad_count,
            first_vertex: 0,
            was_skipped,
        })
    }

    /// The vertex of the patch that crosses this edge of a cell.
    fn vertex(&self, cell: IVec3, edge: usize) -> u32 {
        let (crossed, first) = self.rows[cell.z as usize][cell.y as usize];
        let cell = &self.cells[usize::from(first) + (crossed & ((1 << cell.x) - 1)).count_ones() as usize];
        self.first_vertex + u32::from(cell.first_vertex) + cell.case.patch_of(edge)
    }
}

pub(crate) struct Sheets(Vec<Sheet>);

/// `all`, cut into a piece of each length.
fn pieces<T>(mut all: &mut [T], lengths: impl Iterator<Item = usize>) -> Vec<&mut [T]> {
    lengths.map(|length| all.split_off_mut(..length).expect("the lengths add up")).collect()
}

/// The colour of the whole model, if it plainly has just one.
fn only_color(program: &Program) -> Option<Vec3> {
    let root = program[program.root?].shape()?;
    let is_unpainted = |shape: &Shape| {
        shape.material == 0 && shape.color.is_none() && !matches!(shape.form, Form::Combine { cut: Some(1..), .. })
    };
    let is_plain = root.material != 0 && root.color.is_none() || program.shapes().all(|(_, shape)| is_unpainted(shape));
    is_plain.then(|| program.material(root.material).color)
}

impl Sheets {
    pub fn new(signs: &Signs) -> Self {
        Self(signs.mixed_blocks().into_par_iter().filter_map(|base| Sheet::new(signs, base)).collect())
    }

    /// Whether the field turned out steeper than it is stated to be.
    pub fn cross_skipped_blocks(&self) -> bool {
        self.0.iter().any(|sheet| sheet.was_skipped)
    }

    pub fn vertex_count(&self) -> usize {
        self.0.iter().map(|sheet| sheet.vertex_count).sum()
    }

    /// Also gives the vertices that are not alone and well inside a cell, and the thinnest wall and gap that it met.
    pub fn into_mesh(
        mut self,
        solid: &Solid,
        grid: &Grid,
        signs: &Signs,
        with_colors: bool,
        watch: Watch,
    ) -> Result<(Mesh, Vec<u32>, Thinnest), MeshError> {
        let mut count = 0;
        for sheet in &mut self.0 {
            sheet.first_vertex = count as u32;
            count += sheet.vertex_count;
        }
        let color = if with_colors { only_color(solid.program) } else { Some(solid.program.material(0).color) };
        let mut vertices = vec![Vertex::default(); count];
        let meter = Meter::new(watch, "Placing vertices", count);
        let shares = pieces(&mut vertices, self.0.iter().map(|sheet| sheet.vertex_count));
        let findings = self.0.par_iter().zip(shares).map_init(
            || (Field::new(solid, grid), vertices::Placer::new(color)),
            |(field, placer), (sheet, share)| {
                field.enter(sheet.base, BLOCK, signs.block(sheet.base).list.as_deref().unwrap_or(&solid.tape.whole));
                meter.advance(share.len()).map(|()| placer.place(field, sheet, share))
            },
        );
        let (strays, thin): (Vec<_>, Vec<_>) = findings.collect::<Result<_, _>>()?;
        let triangles = quads::triangles(&self.0, &vertices, grid, watch)?;
        let thinnest = thin.into_iter().fold(Thinnest::default(), Thinnest::merge);
        Ok((Mesh { vertices, triangles, is_simplified: false }, strays.concat(), thinnest))
    }
}
