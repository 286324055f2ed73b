//! Hashes, and the bases on a square lattice.

use super::dual::{Dual, slope};

pub fn derive(seed: u32, salt: u32) -> u32 {
    [0x632b_e5ab, salt, 0x7f4a_7c15].into_iter().fold(seed, |hash, addend| {
        let hash = hash.wrapping_add(addend);
        fold((hash ^ (hash >> 16)).wrapping_mul(0x21f0_aaad))
    })
}

pub fn fold(hash: u32) -> u32 {
    hash ^ (hash >> 15)
}

pub fn line(index: i64, axis: usize, seed: u32) -> u32 {
    fold(
        fold((index as u32).wrapping_mul([0x9e37_79b1, 0x85eb_ca77][axis]).wrapping_add(seed))
            .wrapping_mul(0x21f0_aaad),
    )
}

pub fn corner(column: u32, row: u32) -> u32 {
    (column ^ row).wrapping_mul(0x2c1b_3c6d)
}

/// A hash as a number within ±1.
pub fn chance(hash: u32) -> f64 {
    f64::from(hash as i32) / 2_147_483_648.0
}

#[inline(always)]
fn fade<const N: usize>(t: Dual<N>) -> Dual<N> {
    let v = t.value;
    t.through(v * v * v * (v * (v * 6.0 - 15.0) + 10.0), 30.0 * v * v * (1.0 - v) * (1.0 - v))
}

/// A corner's gradient times an offset from it.
#[inline(always)]
fn dot<const N: usize>(hash: u32, x: f64, z: f64) -> Dual<N> {
    let along_x = chance(hash << 1);
    let gradient = [along_x, (1.0 - along_x.abs()).copysign(chance(hash))];
    Dual { value: gradient[0] * x + gradient[1] * z, slope: slope(|axis| gradient[axis]) }
}

pub struct Lattice {
    pub frequency: f64,
    shift: [f64; 2],
    pub seeds: [u32; 2],
}

impl Lattice {
    pub fn new(size: f64, seed: u32, offset: [f64; 2]) -> Self {
        let shift =
            [0, 1].map(|axis| offset[axis] / size + f64::from(derive(seed, 2 + axis as u32) >> 8) / 16_777_216.0);
        Self { frequency: 1.0 / size, shift, seeds: [derive(seed, 0), derive(seed, 1)] }
    }

    /// A point in metres, in cells.
    #[inline(always)]
    pub fn cells<const N: usize>(&self, [x, z]: [Dual<N>; 2]) -> [Dual<N>; 2] {
        [x * self.frequency + self.shift[0], z * self.frequency + self.shift[1]]
    }

    /// The hashes of the north-west, north-east, south-west and south-east corners of a cell.
    #[inline(always)]
    fn hashes(&self, col: f64, row: f64) -> [u32; 4] {
        let (col, row) = (col as i64, row as i64);
        let (west, east) = (line(col, 0, self.seeds[0]), line(col + 1, 0, self.seeds[0]));
        let (north, south) = (line(row, 1, self.seeds[1]), line(row + 1, 1, self.seeds[1]));
        [corner(west, north), corner(east, north), corner(west, south), corner(east, south)]
    }

    #[inline(always)]
    pub fn perlin<const N: usize>(&self, cells: [Dual<N>; 2]) -> Dual<N> {
        let (col, row) = (cells[0].value.floor(), cells[1].value.floor());
        let (x, z, hashes) = (cells[0].value - col, cells[1].value - row, self.hashes(col, row));
        let (x_here, z_here) = (Dual::<N>::coordinate(x, 0), Dual::<N>::coordinate(z, 1));
        let (east, south) = (fade(x_here), fade(z_here));
        let north_edge = dot(hashes[0], x, z).mix(dot(hashes[1], x - 1.0, z), east);
        let south_edge = dot(hashes[2], x, z - 1.0).mix(dot(hashes[3], x - 1.0, z - 1.0), east);
        let noise = north_edge.mix(south_edge, south) * 1.86;
        Dual::of_point(cells, noise.value, if N == 2 { [noise.slope[0], noise.slope[N - 1]] } else { [0.0; 2] })
    }

    pub fn value<const N: usize>(&self, [x, z]: [Dual<N>; 2]) -> Dual<N> {
        let (col, row) = (x.value.floor(), z.value.floor());
        let (hashes, east, south) = (self.hashes(col, row), fade(x + -col), fade(z + -row));
        let at = |corner: usize| Dual::constant(chance(hashes[corner]) * 0.9999);
        at(0).mix(at(1), east).mix(at(2).mix(at(3), east), south)
    }

    /// The cosine and sine of the blended plane waves of a cell's corners.
    #[inline(always)]
    pub fn phasor(&self, [x, z]: [f64; 2], wave: [f64; 2]) -> [f64; 2] {
        let (col, row) = (x.floor(), z.floor());
        let (x, z) = (x - col, z - row);
        let (east, south) = (x * x * (3.0 - 2.0 * x), z * z * (3.0 - 2.0 * z));
        let sine = |turns: f64| 16.0 * turns * (0.5 - turns.abs());
        let mut sum = [0.0; 2];
        let weights = [(1.0 - east) * (1.0 - south), east * (1.0 - south), (1.0 - east) * south, east * south];
        for (index, (hash, weight)) in self.hashes(col, row).iter().zip(&weights).enumerate() {
            let turns = wave[0] * (x - (index % 2) as f64) + wave[1] * (z - (index / 2) as f64) + chance(*hash) / 2.0;
            let turns = turns - (turns + 0.5).floor();
            sum = [sum[0] + weight * sine(0.25 - turns.abs()), sum[1] + weight * sine(turns)];
        }
        sum
    }

    pub fn dune(&self, cells: [f64; 2], wind: f64, rounding: f64) -> f64 {
        let [cos, sin] = self.phasor(cells, [wind.to_radians().sin() * 1.6, wind.to_radians().cos() * -1.6]);
        let cross = (cos * sin).abs() * 0.596_227;
        let quarters = (cross + sin * sin) / (2.0 * cross + sin * sin + cos * cos);
        let along = if cos < 0.0 { 2.0 - quarters } else { quarters }.copysign(sin) / 4.0 + 0.5;
        let (rise, fall) = (along / 0.72, (1.0 - along) / 0.28);
        let sharp = if along < 0.72 { rise * rise * (2.4 - 1.4 * rise) } else { fall * fall * 1.15 / (fall + 0.15) };
        let profile = sharp + (Dual::<0>::constant(rise.min(fall)).smoothstep().value - sharp) * rounding;
        let power = cos * cos + sin * sin;
        (2.0 * profile - 1.0) * power * 1.2 / (power + 0.25)
    }
}

/// The lattice, size and weight of each octave. The first has weight 1.
pub fn octaves(
    (scale, count, persistence, lacunarity): (f64, u32, f64, f64),
    features: f64,
    seed: u32,
    offset: [f64; 2],
) -> Vec<(Lattice, f64, f64)> {
    let octave = |index: u32| {
        let size = scale / lacunarity.powi(index as i32);
        (Lattice::new(size * features, derive(seed, index), offset), size, persistence.powi(index as i32))
    };
    (0..count).map(octave).filter(|octave| octave.1 >= 0.125).collect()
}
