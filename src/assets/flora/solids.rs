//! Props that are solid shapes: rocks, and all kinds in the low-poly style.

use glam::{Vec2, Vec3};

use super::Spray;
use super::model::{Builder, Vertex};
use crate::assets::random::bearing;
use crate::terrain::PropKind;

impl Builder {
    /// A boulder that reaches well into the ground.
    pub fn rock(&mut self, cells: usize) {
        let radius = self.form.crown_radius * 1.1;
        self.lump(cells, Vec3::Y * 0.02, Vec3::new(radius, 1.05, radius * 0.85), 0.6);
    }

    pub fn grow_low_poly(&mut self, kind: PropKind) {
        let form = self.form;
        let (half, radius) = ((1.0 - form.crown_base) / 2.0, form.crown_radius);
        if form.trunk_radius > 0.0 {
            self.cone(Spray::Bark, [-0.08, 1.0 - half], [form.trunk_radius * 1.8, form.trunk_radius]);
        }
        match kind {
            PropKind::Rock => self.rock(2),
            PropKind::Conifer => (0..3).map(|tier| tier as f32).for_each(|tier| {
                let foot = form.crown_base + half * tier * 0.5;
                self.cone(Spray::Solid, [foot, foot + half], [radius * (1.0 - tier * 0.24), 0.0]);
                self.cone(Spray::Solid, [foot + 0.02, foot], [0.0, radius * (1.0 - tier * 0.24)]);
            }),
            PropKind::Shrub => self.lump(2, Vec3::Y * 0.3, Vec3::new(radius, 0.72, radius), 0.85),
            PropKind::Palm => self.lump(2, Vec3::Y * (1.0 - half), Vec3::new(radius, half * 0.6, radius), 0.6),
            PropKind::Broadleaf => {
                self.lump(2, Vec3::Y * (1.0 - half * 1.05), Vec3::new(radius, half * 1.05, radius), 0.85)
            }
        }
        self.facet();
    }

    /// A ball from which planes have cut pieces, none nearer to its middle than `deepest`.
    fn lump(&mut self, cells: usize, middle: Vec3, radii: Vec3, deepest: f32) {
        let cuts: Vec<_> = (0..22).map(|_| self.random.direction() / self.random.between(deepest, 0.98)).collect();
        for face in 0..6 {
            self.sheet(0.0, [cells; 2], &|column, row| {
                let [u, v] = [column, row].map(|at| at as f32 * 2.0 / cells as f32 - 1.0);
                let way = [Vec3::new(u, v, 1.0), Vec3::new(v, 1.0, u), Vec3::new(1.0, u, v)][face % 3].normalize();
                let way = if face < 3 { way } else { -way };
                // A high norm of the planes' nearness takes the nearest, and wears the edges down.
                let (mut sum, mut normal) = (1.0, way);
                for &cut in &cuts {
                    let weight = cut.dot(way).max(0.0).powi(64);
                    (sum, normal) = (sum + weight, normal + cut * weight);
                }
                let at = middle + way * radii * sum.powf(-1.0 / 64.0);
                solid(Spray::Solid, at, (normal / radii).normalize())
            });
        }
    }

    fn cone(&mut self, spray: Spray, heights: [f32; 2], radii: [f32; 2]) {
        let turn = self.random.within(180.0);
        self.sheet(0.0, [6, 1], &|side, end| {
            let Vec2 { x, y } = bearing(turn + side as f32 * 60.0);
            let normal = Vec3::new(x, radii[0] - radii[1], y);
            solid(spray, Vec3::new(x * radii[end], heights[end], y * radii[end]), normal)
        });
    }

    /// Gives each triangle its own vertices, with its own normal.
    fn facet(&mut self) {
        let shared = std::mem::take(&mut self.vertices);
        for triangle in self.triangles.iter_mut().flatten() {
            let corners = triangle.map(|index| shared[usize::from(index)]);
            let [a, b, c] = corners.map(|corner| Vec3::from(corner.anchor));
            let normal = (b - a).cross(c - a).normalize_or(Vec3::Y);
            let normal = normal * normal.dot(corners[0].normal.into()).signum();
            *triangle = [0, 1, 2].map(|corner| self.vertices.len() as u16 + corner);
            self.vertices.extend(corners.map(|corner| Vertex { normal: normal.into(), ..corner }));
        }
    }
}

fn solid(spray: Spray, at: Vec3, normal: Vec3) -> Vertex {
    let open = (0.6 + at.y * 1.2).clamp(0.5, 1.0);
    Vertex { anchor: at.into(), open, normal: normal.into(), uv: spray.uv(Vec2::splat(0.5)), ..Vertex::default() }
}
