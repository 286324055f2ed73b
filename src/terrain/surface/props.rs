//! Trees and rocks: one candidate in each cell of a lattice that is fixed to the world.

use crate::terrain::grid::Grid;
use crate::terrain::noise::hash::{derive, unit};
use crate::terrain::noise::lanes::splat;
use crate::terrain::salt::Salt;
use crate::terrain::settings::PropKind;
use crate::terrain::world::World;

/// The side of a cell, in metres.
const CELL: f64 = 8.0;
/// Metres that a prop keeps from a river or a lake.
const SHORE: f32 = 1.0;
/// Cells along a side of the blocks that a large area is worked through in.
const BLOCK: usize = 128;

/// A tree or rock on the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prop {
    /// Its shape.
    pub kind: PropKind,
    /// Metres east.
    pub x: f64,
    /// The height of the ground under it.
    pub y: f32,
    /// Metres south.
    pub z: f64,
    /// Its height, in metres.
    pub scale: f32,
    /// Degrees clockwise from north.
    pub heading: f32,
    /// Its colour, as unlit linear RGB.
    pub tint: [f32; 3],
}

impl World {
    /// The props from (`x`, `z`) up to but not including `extent` metres east and south of it.
    ///
    /// Squares that share edges share no props, and together hold the same ones as the area that they cover.
    pub fn props(&self, x: f64, z: f64, extent: f64) -> Vec<Prop> {
        let (settings, mut props) = (self.settings(), Vec::new());
        if settings.props.is_empty() {
            return props;
        }
        let cells_in_period = (settings.period / CELL).ceil() as i64;
        let cell = if cells_in_period > 0 { settings.period / cells_in_period as f64 } else { CELL };
        let cells = |start: f64| (start / cell).floor() as i64..((start + extent) / cell).ceil() as i64;
        let (cols, rows) = (cells(x), cells(z));
        for row in rows.clone().step_by(BLOCK) {
            for col in cols.clone().step_by(BLOCK) {
                let count = |left: i64| left.min(BLOCK as i64) as usize;
                let (cols, rows) = (count(cols.end - col), count(rows.end - row));
                let centers = Grid { x: cell / 2.0, z: cell / 2.0, cols, rows, spacing: cell };
                self.scatter(&centers, [col, row], cells_in_period, &mut props);
            }
        }
        props.retain(|prop| (x..x + extent).contains(&prop.x) && (z..z + extent).contains(&prop.z));
        let places: Vec<_> = props.iter().map(|prop| [prop.x, prop.z]).collect();
        let mut heights = vec![0.0; props.len()];
        self.sample_in_order(&places, &mut heights, |channel, ground| {
            channel.edge.below(splat(SHORE)).select(splat(f32::MIN), ground)
        });
        props.iter_mut().zip(heights).for_each(|(prop, height)| prop.y = height);
        props.retain(|prop| prop.y > self.sea_level().unwrap_or(f32::MIN));
        props
    }

    /// Adds the props of one block of cells, without their heights.
    fn scatter(&self, centers: &Grid, first: [i64; 2], cells_in_period: i64, props: &mut Vec<Prop>) {
        let settings = self.settings();
        let weights = self.material_weights(centers, first[0], first[1], CELL / 2.0);
        let rules: Vec<_> = (settings.props.iter())
            .map(|rule| (rule, settings.material_index(&rule.material).unwrap_or(0), rule.color.linear()))
            .collect();
        let seed = Salt::Props.of(settings.seed);
        let wrapped = |cell: i64| if cells_in_period > 0 { cell.rem_euclid(cells_in_period) } else { cell } as u32;
        for (index, weights) in weights.chunks_exact(settings.materials.len()).enumerate() {
            let (col, row) = (first[0] + (index % centers.cols) as i64, first[1] + (index / centers.cols) as i64);
            let hash = derive(derive(seed, wrapped(col)), wrapped(row));
            let mut draw = unit(hash);
            let chosen = rules.iter().find(|(rule, material, _)| {
                draw -= rule.density * weights[*material];
                draw < 0.0
            });
            let Some(&(rule, _, color)) = chosen else { continue };
            let random = |salt: u32| unit(derive(hash, salt));
            let place = |cell: i64, salt: u32| (cell as f64 + f64::from(random(salt)) * 0.9 + 0.05) * centers.spacing;
            // Trees crowd round a middle size, while small stones far outnumber boulders.
            let size = if rule.kind == PropKind::Rock { random(2) * random(3) } else { (random(2) + random(3)) / 2.0 };
            let (brightness, warmth) = (0.75 + random(5) * 0.5, (random(6) - 0.5) * 0.25);
            props.push(Prop {
                kind: rule.kind,
                x: place(col, 0),
                y: 0.0,
                z: place(row, 1),
                scale: rule.size[0] + (rule.size[1] - rule.size[0]) * size,
                heading: random(4) * 360.0,
                tint: [color[0] * (brightness + warmth), color[1] * brightness, color[2] * (brightness - warmth / 2.0)],
            });
        }
    }
}
