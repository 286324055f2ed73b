//! Takes the terraces out of a heightmap with few levels.
//!
//! The border between two levels is a contour line whose height is known: half-way between them. A pixel's height is
//! interpolated between the nearest contour below and the nearest above, which restores a slope however wide its
//! terraces are. No pixel moves by more than half a level, so the result still rounds to the source.

/// Chamfer distances to a side and a corner neighbour. A contour lies half of one away from the pixels beside it.
const SIDE: u16 = 10;
const CORNER: u16 = 14;

/// Contours further than 128 pixels have no say, so lakes and plateaus stay level.
const FAR: u16 = 128 * SIDE;

/// Blur passes that take out the facets of the chamfer metric, and the rounding noise on steep ground.
const POLISH_PASSES: usize = 2;

/// Replaces the whole `levels` (NaN for no data), `width` to a row, by fractional ones within `0..=top`.
pub(super) fn smooth(levels: &mut [f32], width: usize, top: f32) {
    let source = levels.to_vec();
    let mut distances = vec![[FAR; 2]; source.len()];
    sweep::<true>(&source, width, &mut distances);
    sweep::<false>(&source, width, &mut distances);
    for (level, [below, above]) in levels.iter_mut().zip(distances) {
        let (below, above) = (f32::from(below), f32::from(above));
        *level = (*level + 0.5 * (below - above) / (below + above)).clamp(0.0, top);
    }
    for _ in 0..POLISH_PASSES {
        polish(levels, &source, width);
    }
}

/// One pass of a two-pass distance transform: each pixel's distance to lower and to higher ground, over its own level.
fn sweep<const FORWARD: bool>(levels: &[f32], width: usize, distances: &mut [[u16; 2]]) {
    let at = |visited: usize| if FORWARD { visited } else { levels.len() - 1 - visited };
    for row in 0..levels.len() / width {
        for col in 0..width {
            let visited = row * width + col;
            let level = levels[at(visited)];
            let [mut below, mut above] = distances[at(visited)];
            let mut look = |back: usize, step: u16| {
                let (other, [its_below, its_above]) = (levels[at(visited - back)], distances[at(visited - back)]);
                let same = other == level;
                below = below.min(select(same, its_below + step, select(other < level, step / 2, FAR)));
                above = above.min(select(same, its_above + step, select(other > level, step / 2, FAR)));
            };
            if row > 0 {
                look(width, SIDE);
                if col > 0 {
                    look(width + 1, CORNER);
                }
                if col + 1 < width {
                    look(width - 1, CORNER);
                }
            }
            if col > 0 {
                look(1, SIDE);
            }
            distances[at(visited)] = [below, above];
        }
    }
}

/// Which way these comparisons go is as good as random, so a branch would be mispredicted half the time.
fn select(condition: bool, yes: u16, no: u16) -> u16 {
    std::hint::select_unpredictable(condition, yes, no)
}

/// A 1-2-1 blur down and across that keeps each pixel within half a level of its source.
fn polish(levels: &mut [f32], source: &[f32], width: usize) {
    let rows = levels.len() / width;
    let mut north = levels[..width].to_vec();
    let mut blurred = vec![0.0; width];
    for row in 0..rows {
        let (here, south) = levels[row * width..].split_at_mut(width);
        if row == 0 || row + 1 == rows {
            blurred.copy_from_slice(here);
        } else {
            for (out, ((&north, &here), &south)) in blurred.iter_mut().zip(north.iter().zip(&*here).zip(&*south)) {
                *out = blur(north, here, south);
            }
        }
        north.copy_from_slice(here);
        here.copy_from_slice(&blurred);
        for (out, three) in here[1..].iter_mut().zip(blurred.windows(3)) {
            *out = blur(three[0], three[1], three[2]);
        }
        for (out, &level) in here.iter_mut().zip(&source[row * width..]) {
            *out = level + (*out - level).clamp(-0.5, 0.5);
        }
    }
}

/// Beside a hole the middle value stands, so holes do not grow.
fn blur(before: f32, middle: f32, after: f32) -> f32 {
    let mean = 0.5 * middle + 0.25 * (before + after);
    if mean.is_nan() { middle } else { mean }
}
