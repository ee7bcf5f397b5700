//! The result.

use glam::{Vec3, Vec3A};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vertex {
    pub position: Vec3,
    /// Of unit length. On a sharp edge, it lies between those of the two sides.
    pub normal: Vec3,
    /// sRGB.
    pub color: [u8; 3],
    /// Whether it is on a sharp edge or corner.
    pub is_sharp: bool,
}

/// In the scene's coordinates.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    /// Anticlockwise, seen from outside.
    pub triangles: Vec<[u32; 3]>,
    pub is_simplified: bool,
}

impl Mesh {
    #[inline]
    pub fn corners(&self, [a, b, c]: [u32; 3]) -> [Vec3; 3] {
        let position = |vertex: u32| self.vertices[vertex as usize].position;
        [position(a), position(b), position(c)]
    }

    pub(crate) fn without_unused_vertices(mut self) -> Self {
        let (mut places, mut vertices) = (vec![None; self.vertices.len()], Vec::new());
        for corner in self.triangles.as_flattened_mut() {
            *corner = *places[*corner as usize].get_or_insert_with(|| {
                vertices.push(self.vertices[*corner as usize]);
                vertices.len() as u32 - 1
            });
        }
        Self { vertices, ..self }
    }
}

/// A triangle's sides in some unit of about their own length, so that products of them neither vanish nor overflow.
pub(crate) struct Sides([Vec3A; 3]);

impl Sides {
    #[inline]
    pub fn new([a, b, c]: [Vec3; 3], unit: f32) -> Self {
        let (a, b, c, scale) = (Vec3A::from(a), Vec3A::from(b), Vec3A::from(c), unit.recip());
        Self([(b - a) * scale, (c - b) * scale, (a - c) * scale])
    }

    /// As long as twice the area.
    #[inline]
    pub fn normal(&self) -> Vec3A {
        self.0[0].cross(self.0[1])
    }

    /// The square of its height over its longest side.
    #[inline]
    pub fn height_squared(&self) -> f32 {
        let [a, b, c] = self.0;
        let longest = Vec3A::new(a.length_squared(), b.length_squared(), c.length_squared()).max_element();
        self.normal().length_squared() / (longest + f32::MIN_POSITIVE)
    }
}

/// As long as twice the area, and precise even for a sliver.
pub(crate) fn precise_normal([a, b, c]: [Vec3; 3]) -> glam::DVec3 {
    (b - a).as_dvec3().cross((c - a).as_dvec3())
}
